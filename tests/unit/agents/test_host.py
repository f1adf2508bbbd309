"""The agents that run on the host: what they need, and the copy in which they work."""

import os

import pytest

from quarantine.snapshot import MAX_BYTES, File
from supervisor.agents.host.browser_use import BrowserUse
from supervisor.agents.host.claude_code import ClaudeCode
from supervisor.agents.host.codex import Codex
from supervisor.agents.host.process import GaveUp
from supervisor.agents.host.work_copy import read_copy, write_copy
from supervisor.errors import AgentError
from supervisor.progress import Silent
from supervisor.settings import Settings
from tests.support.offline import ORDER, SOURCE
from tests.support.project import snapshot_of, write_files


@pytest.mark.parametrize("agent", [ClaudeCode, Codex, BrowserUse])
def test_a_missing_program_is_an_error_and_the_action_says_uncontained(
    agent, monkeypatch, tmp_path
):
    write_files(tmp_path, dict.fromkeys(("claude", "codex", "browser-use"), "#!/bin/sh\n"))
    for program in tmp_path.iterdir():
        program.chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")  # a relative entry does not count
    with pytest.raises(AgentError, match="on the PATH") as caught:
        agent(Settings()).work(ORDER, Silent())
    assert "install" in caught.value.remedy
    assert agent.needs_enabling
    assert "uncontained" in agent(Settings()).action(ORDER)


def test_no_rule_makes_a_file_that_came_in_look_deleted(tmp_path):
    covered = ("build/a.py", ".env.example", "env/pyvenv.cfg", "htmlcov/a", ".claude/x", ".keep")
    base = snapshot_of({".gitignore": "build/\n*.log\n", **dict.fromkeys(covered, "")})
    base = base.changed({"run.sh": File(b"true", executable=True)})
    write_copy(base, tmp_path)
    assert not (tmp_path / ".claude").exists()
    litter = ("new.log", "__pycache__/a.pyc", ".coverage.1", ".claude/settings.json", ".git/HEAD")
    write_files(tmp_path, {**dict.fromkeys(litter, "x"), ".bashrc": ""})
    assert read_copy(base, tmp_path) == base
    changes = {".gitignore": "*\n", "build/a.py": "changed", "pkg/__init__.py": ""}
    write_files(tmp_path, changes)
    assert read_copy(base, tmp_path).changes_from(base) == snapshot_of(changes).files


def test_links_and_pipes_are_not_read(tmp_path):
    write_files(tmp_path, {"outside/a.py": "private", "copy/kept.py": "kept"})
    for name, target in {
        "pkg": "outside",
        "b.py": "outside/a.py",
        "new.py": "outside/a.py",
    }.items():
        (tmp_path / "copy" / name).symlink_to(tmp_path / target)
    os.mkfifo(tmp_path / "copy/pipe.py")
    base = snapshot_of({"pkg/a.py": "", "b.py": "", "pipe.py": "", "kept.py": "kept"})
    assert read_copy(base, tmp_path / "copy") == snapshot_of({"kept.py": "kept"})


def test_a_copy_that_grew_too_large_is_not_read(tmp_path):
    with (tmp_path / "huge").open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    with pytest.raises(GaveUp, match="such as huge"):
        read_copy(SOURCE, tmp_path)
