"""The soak's own model server and engine service, which it can take away and bring back."""

import json
import re
import time
from itertools import count, cycle
from pathlib import Path

from sandbox.engine import start_podman
from tests.support.model_server import ModelServer, Raw, calls, fence, refuses, says
from tests.support.project import HALF, WRONG

MODELS = "stand-in-135m", "stand-in-8b"  # by their size, one is asked for fences and one for tools
TOKENS = 110  # of each reply
AWAY_SECONDS = 20
_USAGE = {"prompt_tokens": TOKENS - 10, "completion_tokens": 10}
_BAD_EVERY = 11


def serial_in(text):
    found = re.search(r"reply_(\d+)", text)
    return int(found[1]) if found else None


class StandIn:
    """Answers at once. Its code is new each time and never right, so every attempt is made.

    `note` is told each reply's serial number, which the reply also holds.
    """

    def __init__(self, first_serial, note):
        self._serials, self._note = count(first_serial), note
        self._limited_until, self._codes = 0, cycle([WRONG, WRONG, HALF])
        self._start(0)

    def close(self):
        self.server.close()

    def go_away(self):
        self.server.close()
        time.sleep(AWAY_SECONDS)
        self._start(self.server.port)

    def limit_rate(self):
        self._limited_until = time.monotonic() + AWAY_SECONDS

    def _start(self, port):
        self.server = ModelServer(port)
        self.server.models, self.server.script = list(MODELS), [self._reply]

    def _reply(self, request):
        self.server.requests.clear()
        if time.monotonic() < self._limited_until:
            return Raw(429, refuses(429, "Rate limit reached.").body, {"Retry-After": "5"})
        self._note(serial := next(self._serials))
        has_replied = any(message["role"] == "assistant" for message in request["messages"])
        writes = "tools" not in request or not has_replied  # a fence's prompt has an example reply
        code = f"{next(self._codes) if writes else WRONG}reply_{serial} = 1\n"
        if serial % _BAD_EVERY == 0:
            answer = _bad_sample(serial, code, "tools" in request)
        elif "tools" not in request:
            answer = says(fence(code))
        elif writes:
            answer = calls("write_file", path="shout.py", content=code)
        else:
            answer = says(f"Done, with reply_{serial}.")
        return Raw(200, json.dumps(json.loads(answer.body) | {"usage": _USAGE}))


def _bad_sample(serial, code, has_tools):
    samples = [
        says(f"I would rather not, says reply_{serial}."),
        says(fence(code)[:-4], finish="length"),
        calls("write_file", f'{{"path": "reply_{serial}') if has_tools else says(fence(f"({code}")),
    ]
    return samples[serial // _BAD_EVERY % len(samples)]


class OwnEngine:
    """A Podman service that nothing else uses, at an address that outlasts its restart."""

    def __init__(self, folder):
        self._link = Path(folder, "engine.sock")
        self.url = f"unix://{self._link}"
        self._start()

    def close(self):
        self._link.unlink(missing_ok=True)
        self.engine.__exit__()

    def restart(self):
        self.close()
        time.sleep(AWAY_SECONDS)
        self._start()

    def _start(self):
        self.engine = start_podman()
        self._link.symlink_to(self.engine.url.removeprefix("unix://"))
