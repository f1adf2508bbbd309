"""The tutorial's own commands, on the real release that it names, with a scripted model."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support import tutorial
from tests.support.dashboard import Dashboard
from tests.support.machine import missing
from tests.support.model_server import calls, writes_tests

EXAM = """from datetime import time

from parse import parse


def test_lower_case_pm():
    assert parse("{:tt}", "10:21 pm")[0] == time(22, 21)


def test_lower_case_am_after_midnight():
    assert parse("{:tt}", "12:05 am")[0] == time(0, 5)


def test_upper_case_stays():
    assert parse("{:tt}", "10:21 PM")[0] == time(22, 21)
"""
OWN = 'import parse\n\n\ndef test_pm():\n    assert parse.parse("{:tt}", "1:00 pm")[0].hour == 13\n'
FIX = [
    calls("write_file", path="parse/__init__.py", old="am.strip()", content="am.strip().upper()"),
    calls("write_file", path="tests/test_am_pm.py", content=OWN),
    "Done.",
]


def shell(line):
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_tutorial_goes_from_a_sentence_to_apply_and_undo(
    sandbox, cli, model, tmp_path, monkeypatch
):
    if not tutorial.RELEASE.exists():
        missing(tutorial.RELEASE.name)
    monkeypatch.setenv("PIP_FIND_LINKS", str(tutorial.PACKAGES), prepend=" ")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    model.script, printed = [*writes_tests(EXAM), *FIX], ""

    with ExitStack() as stack:
        for kind, line in tutorial.steps():
            match kind, shlex.split(line) if kind == "sh" else line:
                case "sh", ["cd", folder]:
                    monkeypatch.chdir(folder)
                case "sh", ["coldframe", "serve"]:
                    dashboard = Dashboard(cli)
                    client = stack.enter_context(closing(dashboard.client))
                    candidate = re.search(r'href="/candidates/(\w+)', client.get("/").text)[1]
                case "sh", ["coldframe", *arguments]:
                    printed = "".join(cli.run(*arguments))
                case "sh", _:
                    printed = shell(line)
                case "press", button:
                    url = f"/candidates/{candidate}"
                    assert f">{button}</button>" in client.get(url).text
                    pressed = dashboard.post(f"{url}/{button.lower()}", **dashboard.form(candidate))
                    assert pressed.status_code == 303
                case _:
                    assert line in printed.splitlines(), printed

    assert re.search(r"(?s)applied.*undone", printed)
    assert not Path("tests/test_am_pm.py").exists()
