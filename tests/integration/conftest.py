import os

import pytest

from tests.support.machine import headless_shell


@pytest.fixture(autouse=True)
def _light_browser(request, monkeypatch, tmp_path_factory):
    """Operators find the headless shell as `chromium`, unless the test is marked `full_browser`."""
    if (shell := headless_shell()) and not request.node.get_closest_marker("full_browser"):
        (folder := tmp_path_factory.getbasetemp() / "bin").mkdir(exist_ok=True)
        if not (folder / "chromium").exists():
            (folder / "chromium").symlink_to(shell)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
