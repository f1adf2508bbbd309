"""A scripted server for Anthropic's Messages API, which refuses what that API refuses.

The fields that it takes are those of the installed SDK's types. Its replies are checked with them.
"""

import base64
import hashlib
import json
import re
from contextlib import closing, contextmanager
from typing import get_type_hints

from anthropic import types
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

from tests.support.json_server import JsonServer, reply

KEY = "sk-ant-test-0123456789"
MODEL = "claude-sonnet-5-6"
_FIELDS = get_type_hints(MessageCreateParamsNonStreaming).keys()
_BLOCKS = {
    "text": types.TextBlockParam,
    "image": types.ImageBlockParam,
    "thinking": types.ThinkingBlockParam,
    "tool_use": types.ToolUseBlockParam,
    "tool_result": types.ToolResultBlockParam,
}
_WORD = re.compile(r"[a-zA-Z0-9_-]{1,128}")


def text(words):
    return {"type": "text", "text": words}


def thinks(words):
    return {"type": "thinking", "thinking": words}


def uses(tool, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def message(*blocks, stop=None, **usage):
    calls = any(block["type"] == "tool_use" for block in blocks)
    return {
        "content": blocks,
        "stop_reason": stop or ("tool_use" if calls else "end_turn"),
        "usage": {"input_tokens": 100, "output_tokens": 10, **usage},
    }


def error(status, kind, words, headers=None):
    return reply(status, {"type": "error", "error": {"type": kind, "message": words}}, headers)


class ClaudeServer(JsonServer):
    """Answers with each item of `script` (for an image, of `looks`), and keeps to the last."""

    def __init__(self):
        self.script, self.looks, self.refused = ["Done."], [], []
        super().__init__()

    @property
    def requests(self):
        return [heard.body for heard in self.heard if heard.body]

    def answer(self, heard):
        key = heard.headers.get("x-api-key") or heard.headers.get("authorization", "")
        if key.removeprefix("Bearer ") != KEY:
            return error(401, "authentication_error", f"invalid key: {key}")
        if heard.path == "/v1/models":
            return reply(200, {"data": [{"type": "model", "id": MODEL}], "has_more": False})
        if heard.path != "/v1/messages" or "anthropic-version" not in heard.headers:
            return error(404, "not_found_error", "Not found")
        request = heard.body
        if request["model"] != MODEL:
            return error(404, "not_found_error", f"model: {request['model']}")
        if problem := next(problems(request), None):
            self.refused.append(problem)
            return error(400, "invalid_request_error", problem)
        sees = any(block["type"] == "image" for block in request["messages"][0]["content"])
        script = self.looks if sees else self.script
        item = script.pop(0) if len(script) > 1 else script[0]
        item = message(text(item)) if isinstance(item, str) else item
        return self._whole(item, request) if isinstance(item, dict) else item

    def _whole(self, item, request):
        content = [dict(block) for block in item["content"]]
        for index, block in enumerate(content):
            if block["type"] == "tool_use":
                block["id"] = f"toolu_{len(self.heard)}_{index}"
            elif block["type"] == "thinking":
                block["signature"] = _signature(request, request["messages"], block)
        head = {"id": "msg_1", "type": "message", "role": "assistant", "model": MODEL}
        body = head | item | {"content": content}
        types.Message.model_validate(body)
        return reply(200, body)


def _signature(request, before, block):
    signed = [request.get("system"), request.get("tools"), before, block["thinking"]]
    return hashlib.sha256(json.dumps(signed, sort_keys=True).encode()).hexdigest()


def problems(request):
    turns, tools = request["messages"], request.get("tools", [])
    yield from (f"{field}: not permitted" for field in request.keys() - _FIELDS)
    # The real one merges neighbours of one role. This is stricter.
    if [turn["role"] for turn in turns] != ["user", "assistant"] * (len(turns) // 2) + ["user"]:
        yield "messages: roles are out of turn"
    if len({tool["name"] for tool in tools}) < len(tools):
        yield "tools: names must be unique"
    for tool in tools:
        if not _WORD.fullmatch(tool["name"]) or tool["input_schema"].get("type") != "object":
            yield "tools: malformed"
    called, ids = [], []
    for place, turn in enumerate(turns):
        blocks = turn["content"]
        if not blocks:
            yield f"messages.{place}: content is empty"
        answered = [block.get("tool_use_id") for block in blocks[: len(called)]]
        if set(answered) != set(called):
            yield f"messages.{place}: tool_use without a tool_result right after it"
        if any(block["type"] == "tool_result" for block in blocks[len(called) :]):
            yield f"messages.{place}: tool_result without a tool_use"
        called = [block["id"] for block in blocks if block["type"] == "tool_use"]
        ids += called
        for block in blocks:
            yield from _block_problems(block)
            signed = block["type"] == "thinking" and _signature(request, turns[:place], block)
            if signed and signed != block["signature"]:
                yield f"messages.{place}: invalid `signature` in `thinking` block"
    if len(set(ids)) < len(ids):
        yield "tool_use ids must be unique"


def _block_problems(block):
    kind = block["type"]
    if block.keys() - get_type_hints(_BLOCKS[kind]).keys():
        yield f"{kind}: a field is not permitted"
    if kind == "text" and not block["text"].strip():
        yield "text blocks must not be empty"
    if kind == "tool_use" and not (_WORD.fullmatch(block["id"]) and type(block["input"]) is dict):
        yield "tool_use: malformed"
    if kind == "tool_result":
        for inner in block["content"]:
            yield from _block_problems(inner)
    if kind == "image":
        is_png = base64.b64decode(block["source"]["data"], validate=True).startswith(b"\x89PNG")
        if is_png != (block["source"]["media_type"] == "image/png"):
            yield "image: it does not match its media type"


def thoughts_in(request):
    return [b["thinking"] for t in request["messages"] for b in t["content"] if "thinking" in b]


@contextmanager
def configured_claude(monkeypatch):
    with closing(ClaudeServer()) as server:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("COLDFRAME_PROVIDER", "anthropic")
        monkeypatch.setenv("COLDFRAME_BASE_URL", server.url)
        yield server
