"""Looking for an engine where there is none."""

import socket

import pytest

from sandbox import engine as engines
from sandbox.engine import find_engine
from sandbox.errors import NoEngine


def test_a_client_on_the_path_and_a_dead_socket_are_no_engine(tmp_path, monkeypatch):
    (tmp_path / "docker").touch(mode=0o755)
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(tmp_path / "s"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(engines, "usual_sockets", lambda: [tmp_path / "s"])
    with pytest.raises(NoEngine, match="runs nothing outside a container") as raised:
        find_engine()
    assert "podman" in raised.value.remedy
