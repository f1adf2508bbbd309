"""A loopback server whose subclass answers each request with JSON."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from supervisor.progress import Silent
from tests.support.model_server import HANG, Raw

DROP = object()


@dataclass
class Heard:
    method: str
    path: str
    query: dict
    headers: dict
    body: dict | None


def reply(status, body, headers=None):
    return Raw(status, json.dumps(body), headers or {})


class Watcher(Silent):
    """Progress that keeps what it is told, and stops when `stops()` says so."""

    def __init__(self, stops=lambda: False):
        self.lines, self.should_stop = [], stops
        self.say = self.warn = self.lines.append


class JsonServer:
    def __init__(self):
        self.heard = []
        self.hanging, self._closing = threading.Event(), threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                query = dict(parse_qsl(url.query))
                heard = Heard(self.command, url.path, query, headers, json.loads(body or "null"))
                outer.heard.append(heard)
                raw = outer.answer(heard)
                if raw is HANG:
                    outer.hanging.set()
                    outer._closing.wait()
                elif raw is not DROP:
                    with suppress(OSError):
                        self.send_response(raw.status)
                        for header in {"Content-Type": "application/json", **raw.headers}.items():
                            self.send_header(*header)
                        self.end_headers()
                        self.wfile.write(raw.body.encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, heard):
        return reply(404, {})

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
