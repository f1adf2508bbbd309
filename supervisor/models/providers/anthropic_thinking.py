"""Claude's signed thinking, which the API wants back and the agent must never see.

The API accepts a thinking block only after exactly what preceded it, and ZenCode shortens old
messages. So a reply is filed under a hash of all that came before: after an edit it is not found.
"""

import hashlib
import json
import threading
from typing import Any

from supervisor.models.providers.anthropic_turns import Block
from supervisor.models.providers.remote import Request

_MOST = 1000  # replies; an attempt has some dozens


class Thoughts:
    def __init__(self) -> None:
        self._whole: dict[str, list[Block]] = {}
        self._lock = threading.Lock()  # attempts share a model

    def keep(self, request: Request, seen: list[Block], whole: list[Block]) -> None:
        """`seen` is what the agent gets of the `whole` reply to `request`."""
        if not has_thinking(whole):
            return
        before = _start(request)
        for turn in request["messages"]:
            before = _hash(before, turn["content"])
        with self._lock:
            self._whole[_hash(before, seen)] = whole
            if len(self._whole) > _MOST:
                del self._whole[next(iter(self._whole))]

    def restore(self, request: Request) -> None:
        before = _start(request)
        for turn in request["messages"]:
            if turn["role"] == "assistant":
                turn["content"] = self._whole.get(_hash(before, turn["content"]), turn["content"])
            before = _hash(before, turn["content"])

    def forget(self) -> None:
        with self._lock:
            self._whole.clear()


def has_thinking(blocks: list[Block]) -> bool:
    return any(block["type"] in ("thinking", "redacted_thinking") for block in blocks)


def _start(request: Request) -> str:
    return _hash(request.get("system"), request.get("tools"))


def _hash(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
