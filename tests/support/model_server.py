"""A scripted OpenAI-compatible server on loopback: for logic and faults, never for evidence."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = object()


@dataclass
class Raw:
    status: int
    body: str
    headers: dict = field(default_factory=dict)


def says(content, *, finish="stop", usage=None, **message):
    choice = {"finish_reason": finish, "message": {"content": content, **message}}
    return Raw(200, json.dumps({"choices": [choice], "usage": usage}))


def calls(tool, raw=None, **arguments):
    function = {"name": tool, "arguments": raw or json.dumps(arguments)}
    return says(None, finish="tool_calls", tool_calls=[{"id": "c1", "function": function}])


def writes_tests(code):
    """The replies of an examiner."""

    def reply(request):
        path = re.search(r"tests/test_task_\w+\.py", json.dumps(request))[0]
        return calls("write_file", path=path, content=code)

    return [reply, "Done."]


def refuses(status, message):
    return Raw(status, json.dumps({"error": {"message": message}}))


def fence(code):
    return f"```python\n{code}```"


class ModelServer:
    """Answers with each item of `script` in turn, and then keeps to the last one.

    A request with an image is answered from `looks` instead. A function is called for its item.
    """

    def __init__(self, port=0):
        self.script, self.requests, self.headers = ["Done."], [], []
        self.models, self.looks = ["scripted"], []
        self.pages = {}  # by path; any other is the list of models
        self.hanging, self._closing = threading.Event(), threading.Event()
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                outer.headers.append({k.title(): v for k, v in self.headers.items()})
                listed = {"data": [{"id": name} for name in outer.models]}
                self.answer(Raw(200, json.dumps(outer.pages.get(self.path, listed))))

            def do_POST(self):
                outer.headers.append({k.title(): v for k, v in self.headers.items()})
                outer.requests.append(
                    json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                )
                sees = not isinstance(outer.requests[-1]["messages"][0]["content"], str)
                script = outer.looks if sees else outer.script
                item = script.pop(0) if len(script) > 1 else script[0]
                item = item(outer.requests[-1]) if callable(item) else item
                if item is HANG:
                    outer.hanging.set()
                    outer._closing.wait()
                else:
                    self.answer(says(item) if isinstance(item, str) else item)

            def answer(self, raw):
                with suppress(OSError):
                    self.send_response(raw.status)
                    for name, value in {"Content-Type": "application/json", **raw.headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(raw.body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def seen(self):
        """The text beside each image that was sent."""
        contents = [request["messages"][0]["content"] for request in self.requests]
        return [parts[1]["text"] for parts in contents if not isinstance(parts, str)]

    @property
    def heard(self):
        return json.dumps(self.requests)

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
