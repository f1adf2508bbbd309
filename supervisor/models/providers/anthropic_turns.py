"""A chat, rewritten as the turns that Anthropic's Messages API accepts.

The chat comes from an agent that may have been rewritten, and one refused request would pause the
cycle. So what the API would refuse is mended here, and only named fields are passed on.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from zencode.model import Reply

Block = dict[str, Any]
Turn = dict[str, Any]
Chat = Sequence[Mapping[str, Any]]

_IMAGE = re.compile(r"data:(image/\w+);base64,(.*)", re.DOTALL)


def system_of(chat: Chat) -> str:
    return "\n\n".join(m["content"] for m in chat if m["role"] == "system").strip()


def tools_of(tools: Chat) -> list[Block]:
    named = {_word(tool["function"].get("name")): tool["function"] for tool in tools}
    return [
        {
            "name": name,
            "description": str(function.get("description") or name),
            "input_schema": _object(function.get("parameters")) | {"type": "object"},
        }
        for name, function in named.items()
    ]


def turns_of(chat: Chat) -> list[Turn]:
    """They alternate, the first and the last are the user's, and every call has its result."""
    runs: list[list[Mapping[str, Any]]] = [[]]  # the user's at even places, Claude's at odd ones
    for message in chat:
        if message["role"] != "system":
            if (message["role"] == "assistant") == (len(runs) % 2 == 1):
                runs.append([])
            runs[-1].append(message)
    if len(runs) % 2 == 0:  # current models refuse to continue a turn of their own
        runs.append([])
    turns: list[Turn] = []
    taken: set[str] = set()
    waiting: list[tuple[Any, str]] = []
    for place, run in enumerate(runs):
        if place % 2:
            blocks, waiting = _said(run, taken)
        else:
            blocks = _answered(run, waiting)
        role = "assistant" if place % 2 else "user"
        turns.append({"role": role, "content": blocks or _content("(no text)")})
    return turns


def blocks_of(reply: Reply) -> list[Block]:
    """What `turns_of` makes of a reply that the agent hands back unchanged."""
    calls = [
        {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}}
        for call in reply.calls
    ]
    return _said([{"content": reply.text, "tool_calls": calls}], set())[0]


def _said(run: Chat, taken: set[str]) -> tuple[list[Block], list[tuple[Any, str]]]:
    """Claude's blocks, and for each call its id in the chat and its id in the request."""
    blocks = [block for message in run for block in _content(message["content"])]
    ids = []
    for call in (call for message in run for call in message.get("tool_calls") or ()):
        function, unique = _object(call.get("function")), _word(call.get("id"))
        while unique in taken:
            unique += f"_{len(taken)}"
        taken.add(unique)
        ids.append((call.get("id"), unique))
        name, arguments = _word(function.get("name")), _object(function.get("arguments"))
        blocks.append({"type": "tool_use", "id": unique, "name": name, "input": arguments})
    return blocks, ids


def _answered(run: Chat, waiting: list[tuple[Any, str]]) -> list[Block]:
    """Results come first. One that answers no call is passed on as text."""
    rest, results = list(run), []
    for given, unique in waiting:
        found = [m for m in rest if m["role"] == "tool" and m.get("tool_call_id") == given]
        content = _content(rest.pop(rest.index(found[0]))["content"] if found else "(not run)")
        content = content or _content("(no output)")
        results.append({"type": "tool_result", "tool_use_id": unique, "content": content})
    return results + [block for message in rest for block in _content(message["content"])]


def _content(content: str | Chat | None) -> list[Block]:
    parts = [{"text": content}] if isinstance(content, str) else content or ()
    blocks: list[Block] = []
    for part in parts:
        if image := _IMAGE.fullmatch(_object(part.get("image_url")).get("url", "")):
            source = {"type": "base64", "media_type": image[1], "data": image[2]}
            blocks.append({"type": "image", "source": source})
        elif part.get("text", "").strip():
            blocks.append({"type": "text", "text": part["text"]})
    return blocks


def _word(name: Any) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", str(name or "unnamed"))[:64]


def _object(value: Any) -> dict[str, Any]:
    """The JSON object that `value` is or spells, if it can be sent; else an empty one."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
