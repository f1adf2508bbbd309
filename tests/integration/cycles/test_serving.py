"""Serving a local model, with a stand-in for llama-server."""

import sys

import pytest

from supervisor.errors import ModelError
from supervisor.models.choice import choose_model
from supervisor.progress import Silent
from supervisor.settings import load_settings
from tests.support.machine import processes_named, until
from tests.support.models import HELLO, open_model

STAND_IN = f"""#!{sys.executable}
import json, os, sys
from http.server import BaseHTTPRequestHandler, HTTPServer

class Handler(BaseHTTPRequestHandler):
    loading = 2
    def do_GET(self):
        Handler.loading -= 1
        self.send_response(503 if Handler.loading >= 0 else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        choice = {{"message": {{"content": " ".join(os.environ)}}}}
        self.wfile.write(json.dumps({{"data": [], "choices": [choice]}}).encode())
    def do_POST(self):
        assert Handler.loading < 0
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

if "bad" in sys.argv[2]:
    sys.exit("failed to load model")
HTTPServer(("127.0.0.1", int(sys.argv[-1])), Handler).serve_forever()
"""


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Open a .gguf file, with a stand-in for llama-server on the PATH."""
    (tmp_path / "llama-server").write_text(STAND_IN)
    (tmp_path / "llama-server").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("COLDFRAME_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("COLDFRAME_API_KEY", "sk-private")

    def opening(name):
        (tmp_path / name).touch()
        settings = load_settings()
        return open_model(choose_model(settings, str(tmp_path / name)), settings, Silent())

    return opening


def test_a_server_is_awaited_gets_no_key_and_is_stopped_afterwards(serve, tmp_path):
    with serve("m.gguf") as opened:
        its_environment = opened.reply(HELLO, lambda: False).text
    assert "PATH" in its_environment
    assert "KEY" not in its_environment
    until(lambda: not processes_named(str(tmp_path / "m.gguf")), 10)


def test_a_server_that_dies_is_quoted(serve):
    with pytest.raises(ModelError, match="failed to load model"), serve("bad.gguf"):
        pass
