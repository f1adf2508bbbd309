"""One real tool call and its follow-up, as an attempt would make them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from zencode.model import Model, Prompt, Reply

_WORD = "tangerine"
_READ_FILE = {
    "name": "read_file",
    "description": "Read a file.",
    "parameters": {
        "type": "object",
        "properties": {"path": {"type": "string"}},
        "required": ["path"],
    },
}
_QUESTION = Prompt(
    [{"role": "user", "content": "Call read_file on note.txt. Then say which fruit it names."}],
    [{"type": "function", "function": _READ_FILE}],
)


@dataclass(frozen=True)
class ToolTrial:
    outcome: Literal["works", "cut off", "empty", "no call", "result ignored"]
    as_text: bool = False  # the call stood in the reply's text


def try_tools(model: Model, should_stop: Callable[[], bool]) -> ToolTrial:
    """Raises ModelError."""
    first = last = _answer(model, _QUESTION, should_stop)
    as_text = not first.calls and "read_file" in first.text and _has_call_syntax(first.text)
    if not first.cut_off and (first.calls or as_text):
        last = _answer(model, _follow_up(first), should_stop)
    if last.cut_off or not (last.text or last.calls):
        return ToolTrial("cut off" if last.cut_off else "empty")
    if last is first:
        return ToolTrial("no call")
    return ToolTrial("works" if _WORD in last.text.lower() else "result ignored", as_text)


def _answer(model: Model, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
    """A model that thought for too long may have been given more room for its next reply."""
    reply = model.reply(prompt, should_stop)
    return model.reply(prompt, should_stop) if reply.is_all_thinking else reply


def _has_call_syntax(text: str) -> bool:
    return any(mark in text for mark in ("<function=", '"arguments"', '"parameters"'))


def _follow_up(reply: Reply) -> Prompt:
    result = f"The fruit is a {_WORD}."
    calls = [
        {"id": call.id, "type": "function", "function": call.model_dump(exclude={"id"})}
        for call in reply.calls
    ]
    said = {"role": "assistant", "content": reply.text, **({"tool_calls": calls} if calls else {})}
    results = [{"role": "tool", "tool_call_id": call.id, "content": result} for call in reply.calls]
    results = results or [{"role": "user", "content": f"Results:\n{result}"}]
    return replace(_QUESTION, messages=[*_QUESTION.messages, said, *results], earlier=[reply])
