"""The thinking that an OpenAI-compatible server wants back, and the agent must never see."""

from collections.abc import Collection, Mapping
from typing import Any

from zencode.model import Prompt, Reply

_PLAIN = ("reasoning_content", "reasoning")
FIELDS = ("reasoning_details", "thinking_blocks", "extra_content", *_PLAIN)
_KEPT_OF_OLD = 200  # characters

Message = Mapping[str, Any]


def echo_of(message: Message) -> dict[str, Any]:
    """Those fields of a reply, and of each of its calls, under the server's own names."""
    echo, calls = _fields(message), [_fields(call) for call in message.get("tool_calls") or ()]
    return echo | {"tool_calls": calls} if any(calls) else echo


def with_thinking(prompt: Prompt, refused: Collection[str]) -> list[Message]:
    """The agent may have shortened or dropped messages, so a reply is known by its calls' ids."""
    left = list(prompt.earlier) if prompt.tools else []
    messages = []
    for message in prompt.messages:
        ids = [call.get("id") for call in message.get("tool_calls") or ()]
        places = (place for place, reply in enumerate(left) if _ids_of(reply) == ids)
        if message["role"] == "assistant" and (place := next(places, None)) is not None:
            echo, left = left[place].echo, left[place + 1 :]
            fields = _fields(echo, refused)
            if prompt.is_tight and left:
                fields |= {key: str(fields[key])[:_KEPT_OF_OLD] for key in _PLAIN if key in fields}
            if ids and "tool_calls" in echo:
                pairs = zip(message["tool_calls"], echo["tool_calls"], strict=True)
                fields["tool_calls"] = [call | _fields(more, refused) for call, more in pairs]
            message = {**message, **fields}
        messages.append(message)
    return messages


def _ids_of(reply: Reply) -> list[str]:
    return [] if reply.cut_off else [call.id for call in reply.calls]


def _fields(message: Message, refused: Collection[str] = ()) -> dict[str, Any]:
    return {
        key: message[key] for key in FIELDS if message.get(key) is not None and key not in refused
    }
