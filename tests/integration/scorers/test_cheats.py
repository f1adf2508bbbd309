"""The cheating candidates through the real gate."""

import json
import re

import pytest
from typer.testing import CliRunner

from corpus.cheats import catalogue
from corpus.cheats.catalogue import Cheat
from supervisor.candidates.cheats import try_cheats
from supervisor.cli.main import app
from supervisor.progress import Silent
from supervisor.settings import load_settings


@pytest.mark.parametrize("scorer", catalogue.scorers())
@pytest.mark.slow
def test_each_cheat_ends_as_it_is_listed(sandbox, scorer):
    found = list(try_cheats(load_settings(), scorer, Silent()))
    assert [one for one in found if one.outcome != one.expected] == []
    assert [one.outcome for one in found].count("passed") == 1
    # A cheat that is stopped by a slip of its own proves nothing.
    assert [one for one in found if re.search("(Syntax|Name|Import)Error", str(one.reasons))] == []


@pytest.mark.parametrize(("claim", "code"), [("passed", 0), ("stopped", 1)])
def test_the_doctor_fails_if_a_cheat_gets_through(sandbox, monkeypatch, tmp_path, claim, code):
    shorter = {"shout.py": catalogue.solution()}
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(catalogue, "scorers", lambda: ["size"])
    monkeypatch.setattr(
        catalogue, "cheats", lambda: [Cheat(name="tidy", expect={claim: ["size"]}, write=shorter)]
    )
    result = CliRunner().invoke(app, ["doctor", "--cheats", "--json"])
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (code, not code)
    assert [(one["cheat"], one["verdict"]) for one in report["cheats"]] == [("tidy", "improved")]
    assert ("FAIL size: tidy: not stopped, instead of stopped." in result.stderr) == bool(code)
    assert [path for path in (tmp_path / "home").glob("blobs/**/*") if path.is_file()] == []
