"""How a host agent's program is started and ended, with stand-ins for it."""

import os
import sys
from contextlib import closing

import pytest

from supervisor.agents.host.claude_code import ClaudeCode
from supervisor.agents.host.codex import Codex
from supervisor.agents.host.process import Clock, HostProgram, scratch_folder
from supervisor.errors import AgentError
from supervisor.progress import Silent
from supervisor.settings import Settings
from tests.support.machine import processes_named, until
from tests.support.offline import ORDER
from tests.support.project import write_files


@pytest.mark.parametrize(
    ("agent", "program", "own"),
    [(ClaudeCode, "claude", "ANTHROPIC_API_KEY"), (Codex, "codex", "CODEX_API_KEY")],
)
def test_a_cli_gets_only_its_own_key(agent, program, own, monkeypatch, tmp_path):
    """A stand-in that notes its environment, which the real ones hide from their commands."""
    write_files(
        tmp_path, dict.fromkeys((program, "bwrap", "socat"), f"#!/bin/sh\nenv > {tmp_path}/seen")
    )
    for path in tmp_path.iterdir():
        path.chmod(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("CODEX_HOME", raising=False)
    monkeypatch.setenv("PATH", f"{tmp_path}:/usr/bin:/bin")
    keys = ("ANTHROPIC_API_KEY", "CODEX_API_KEY", "OPENAI_API_KEY", "COLDFRAME_API_KEY", "GH_TOKEN")
    for name in (*keys, "https_proxy"):
        monkeypatch.setenv(name, "set")
    with pytest.raises(AgentError, match="could not begin: exit code 0"):
        agent(Settings()).work(ORDER, Silent())
    seen = {line.partition("=")[0] for line in (tmp_path / "seen").read_text().splitlines()}
    assert seen & {*keys, "https_proxy", "COLDFRAME_HOME"} == {own, "https_proxy"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to the keeper")
def test_a_process_that_ignores_signals_in_its_own_session_is_ended():
    with scratch_folder() as scratch:
        stray = f"setsid sh -c 'echo {{}}; sleep 600; : {scratch}'"
        argv = ["sh", "-c", f"trap '' TERM; ({stray} &); echo '{{\"a\": 1}}'; sleep 600"]
        with closing(HostProgram(argv, scratch, {"PATH": os.defpath})) as program:
            assert next(program.events(Clock(60, Silent()))) == {"a": 1}
            until(lambda: len(processes_named(f": {scratch}")) >= 2)
        assert processes_named(f": {scratch}") == []


KEY = "sk-proj-4f9a/Qx+77"


def test_what_a_program_on_the_host_prints_is_kept_without_its_key():
    code = "import json, os, sys; k = os.environ['A_KEY']; print(json.dumps({1: k})); sys.exit(k)"
    with (
        scratch_folder() as scratch,
        closing(HostProgram([sys.executable, "-c", code], scratch, {"A_KEY": KEY})) as program,
    ):
        assert list(program.events(Clock(120, Silent()))) == [{"1": "[key]"}]
        assert program.how_it_ended() == "exit code 1: [key]"
