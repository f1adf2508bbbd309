"""Whole cycles on Anthropic's API, with a scripted server."""

import json

import pytest

from tests.support.claude_server import (
    configured_claude,
    message,
    thinks,
    thoughts_in,
    uses,
)
from tests.support.operating import WHOLE_TRIP
from tests.support.project import HALF, RIGHT, SECRET


@pytest.fixture
def claude(monkeypatch):
    with configured_claude(monkeypatch) as server:
        yield server


def writes(code):
    return [message(thinks("Hmm."), uses("write_file", path="shout.py", content=code)), "Done."]


def test_an_anthropic_key_is_enough_for_a_cycle(cli, claude, project, sandbox):
    silent = message(thinks("Look."), uses("run_bash", command="true"), uses("no_such_tool"))
    claude.script = [silent, *writes(HALF), *writes(RIGHT)]
    candidate = cli.json("cycle", project, "--attempts", 1)["candidate"]
    assert (candidate["verdict"], candidate["score"]["hidden"]["passed"]) == ("improved", 12)
    assert claude.refused == []
    assert thoughts_in(claude.requests[-1]) == ["Look.", "Hmm.", "Hmm."]
    assert "but returned ' OPEN CASE" in json.dumps(claude.requests[3])  # so it repairs its work
    assert SECRET not in str(claude.requests)


def test_an_anthropic_key_is_enough_for_an_operator(cli, claude, project, sandbox):
    claude.script, claude.looks = writes(RIGHT), list(WHOLE_TRIP)
    assert cli.json("cycle", project, "--via", "operator")["candidate"]["verdict"] == "improved"
    assert claude.refused == []
    assert sum("tools" not in request for request in claude.requests) == len(WHOLE_TRIP)
