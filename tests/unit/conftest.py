"""A unit test uses no container, no browser and no program other than this Python."""

import os
import platform
import subprocess
import sys

import pytest

_RULE = "A unit test may not {}. Move it to tests/integration or tests/system."

platform.platform()  # the model SDKs ask for it, and it runs `uname` the first time


def _refused(name):
    @pytest.fixture(name=name)
    def fixture():
        pytest.fail(_RULE.format(f"use the fixture `{name}`"), pytrace=False)

    return fixture


# All the other fixtures that start something rest on one of these.
quickest, usual, podman, docker = map(_refused, ("quickest", "usual", "podman", "docker"))
browser, postgres, cli, cold_cli = map(_refused, ("browser", "postgres", "cli", "cold_cli"))


@pytest.fixture(autouse=True)
def _no_outside_program(monkeypatch):
    started, start = [], subprocess.Popen.__init__

    def refuse(program, *_, **__):
        started.append(program)
        raise PermissionError(_RULE.format(f"start {program}"))

    def only_python(process, args, *more, **options):
        if isinstance(args, str) or str(args[0]) != sys.executable:
            refuse(args)
        start(process, args, *more, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", only_python)
    monkeypatch.setattr(os, "system", refuse)
    yield
    assert not started, _RULE.format(f"start {started}")  # the code may have caught the error
