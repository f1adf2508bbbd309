"""ZenCode: a coding agent with three tools.

It runs in a container with no network and asks the host for everything, one JSON line each way.
Standard library only.
"""

from __future__ import annotations

import json
import re
import sys
from typing import Any

SYSTEM = """You are ZenCode, a careful programmer. Work with these tools:
- read_file(path, start?, end?)
- write_file(path, content, old?): the whole file, or replace the text `old` with `content`
- run_bash(command): no network; only changes to editable files are kept
If you cannot call tools directly, write <tool_call>{"name": ..., "arguments": {...}}</tool_call>.
Solve the task in general: you are judged on cases that you cannot see.
Search with grep, read only the lines that you need, and make several calls in one reply.
When you are done, say in one sentence what you changed, and call no tool.
If nothing needs to change, or you must ask first, begin your reply with NO CHANGE: or QUESTION:."""
FENCE = "```{language}\n{code}```\n{text}\nFix the code."
REWRITE = "Write the Python function {head}. {text}"
# One solved example keeps a small model short and to the point.
SAMPLES = {
    FENCE: "Count the words in a text.\n\nFailing cases:\n"
    "- count_words('red fox') should return 2, but returned 1",
    REWRITE: "Count the words in a text.",
}
WRONG = 'def count_words(text):\n    return text.count(" ")\n'
SOLVED = "```python\ndef count_words(text):\n    words = text.split()\n    return len(words)\n```"
NUDGE = "Nothing changed. Use write_file now, or say NO CHANGE: or QUESTION: and why."
DROPPED = "[dropped to save room]"
ROOM = {"prompt": 96_000}  # characters; it shrinks when the model's server refuses a prompt


STATE = {"changed": False}  # any file, in this turn


def ask(kind: str, **fields: Any) -> Any:
    """Raises ValueError if the host refuses."""
    print(json.dumps({"ask": kind, **fields}), flush=True)
    answer = json.loads(sys.stdin.readline())
    if "refused" in answer:
        raise ValueError(answer["refused"])
    STATE["changed"] |= kind == "write" or answer.get("changed", False)
    return answer


def read_file(path: str, start: int | None = None, end: int | None = None) -> str:
    """Read a file, or its lines from start to end (counted from 1)."""
    lines = ask("read", path=path)["text"].splitlines(keepends=True)
    first = max(int(start or 1), 1)
    text = "".join(lines[first - 1 : int(end or len(lines))])
    if len(text) <= (most := longest_read()):
        return text or f"[nothing there; the file has {len(lines)} lines]"
    last = first + text.count("\n", 0, most)
    return f"{text[:most]}\n[cut in line {last} of {len(lines)}; read on with start={last}]"


def longest_read() -> int:
    return min(12_000, ROOM["prompt"] // 4)


def first_look(path: str) -> str:
    """The file, or if it is too long for that, where its definitions start."""
    text = ask("read", path=path)["text"]
    if len(text) <= longest_read():
        return f"{path}:\n```\n{text}```"
    starts = re.compile(r"\s*(async )?(def|class|function|fn|func|sub) ").match
    lines = [f"{n}: {line}" for n, line in enumerate(text.split("\n"), 1) if starts(line)]
    outline = "\n".join(lines)[: longest_read()]
    return f"{path} is long. Search it with grep, read ranges, and edit with `old`.\n{outline}"


def write_file(path: str, content: str, old: str | None = None) -> str:
    """Write a whole file, or replace the one place where the text `old` stands with content."""
    if old:
        text = ask("read", path=path)["text"]
        if text.count(old) != 1:
            raise ValueError(f"`old` stands {text.count(old)} times in {path}, not exactly once")
        content = text.replace(old, content)
    elif old == "" and would_lose_all(path, content):
        raise ValueError(
            f"`old` is empty: name the text to replace, or leave it out to replace {path}"
        )
    ask("write", path=path, text=content)
    return f"Wrote {path}."


def would_lose_all(path: str, content: str) -> bool:
    try:
        lines = set(ask("read", path=path)["text"].splitlines()) - {""}
    except ValueError:
        return False
    return bool(lines) and not lines & set(content.splitlines())


def run_bash(command: str) -> str:
    """Run a shell command in the project's folder."""
    return str(ask("run", command=command)["output"])


TOOLS: dict[str, Any] = {tool.__name__: tool for tool in (read_file, write_file, run_bash)}


def schema(tool: Any) -> dict[str, Any]:
    hints = {name: hint for name, hint in tool.__annotations__.items() if name != "return"}
    parameters = {
        "type": "object",
        "properties": {
            n: {"type": "integer" if "int" in h else "string"} for n, h in hints.items()
        },
        "required": [name for name, hint in hints.items() if "None" not in hint],
    }
    function = {"name": tool.__name__, "description": tool.__doc__, "parameters": parameters}
    return {"type": "function", "function": function}


def use(name: str, arguments: Any) -> str:
    try:
        if name not in TOOLS:
            raise ValueError(f"there is no tool {name!r}; the tools are {', '.join(TOOLS)}")
        if isinstance(arguments, str):
            arguments = json.loads(arguments, strict=False)
        return str(TOOLS[name](**arguments))
    except (ValueError, TypeError) as error:
        return f"Error: {error}"


def calls_in(text: str) -> list[tuple[str, Any]]:
    """Tool calls that a model left in its text, as XML or as JSON."""
    parameter = re.compile(r"<parameter=(\w+)>\n?(.*?)\n?</parameter>", re.S)
    functions = re.findall(r"<function=(\w+)>(.*?)</function>", text, re.S)
    calls = [(name, dict(parameter.findall(body)) or body) for name, body in functions]
    text = "" if calls else re.sub(r"(?ms)^```python.*?^```", "", text)
    position = 0
    while (position := text.find("{", position)) >= 0:
        try:
            call, position = json.JSONDecoder(strict=False).raw_decode(text, position)
        except ValueError:
            position += 1
            continue
        call = call["function"] if isinstance(call.get("function"), dict) else call
        if isinstance(call.get("name"), str) and call.keys() & {"arguments", "parameters"}:
            calls.append((call["name"], call.get("arguments", call.get("parameters"))))
    return calls


def code_in(text: str, current: str, whole: bool, path: str = "") -> str | None:
    """The closed code fence that best stands in for `current`; if `whole`, not a mere snippet."""
    names = set(re.findall(r"(?m)^(?:def|class) ([^\W_]\w*)", current))
    least = len(names) if whole else bool(names)
    fences = re.findall(r"(?ms)^ {0,3}(`{3,})([^`\n]*)\n(.*?)^ {0,3}\1`*[ \t]*$", text)
    is_shell = path.endswith((".sh", ".bash")) or re.match(r"#!.*sh\b", current)
    others = ("console", "output", *(() if is_shell else ("bash", "sh", "shell")))

    def kept(code: str) -> int:
        return len(names & set(re.findall(r"(?m)^(?:def|class) (\w+)", code)))

    def likeness(code: str) -> float:
        return 0 if names else len(set(re.findall(r"\S+", code)) & set(current.split()))

    codes = [code for _, label, code in fences if label.strip() not in others]
    codes = [c for c in codes if c.strip() not in ("", current.strip()) and kept(c) >= least]
    return max(reversed(codes), key=lambda code: (kept(code), likeness(code)), default=None)


def valid_call(call: dict[str, str]) -> dict[str, Any]:
    """Some servers fail on every later request once the history holds malformed JSON."""
    try:
        arguments = json.dumps(json.loads(call["arguments"], strict=False))
    except ValueError:
        arguments = "{}"
    function = {"name": call["name"], "arguments": arguments}
    return {"id": call["id"], "type": "function", "function": function}


def write_fence(text: str, path: str | None) -> bool:
    code = code_in(text, ask("read", path=path)["text"], True, path) if path else None
    return bool(code and use("write_file", {"path": path, "content": code}).startswith("Wrote"))


def ask_model(history: list[dict[str, Any]]) -> Any:
    """Shorten the oldest messages until the rest fit, and further if the server refuses."""
    while True:
        for message in history[2:-1]:
            if len(json.dumps(history)) > ROOM["prompt"] and len(json.dumps(message)) > 400:
                message["content"] = message["content"][:200] + DROPPED
                for call in message.get("tool_calls", []):
                    call["function"]["arguments"] = "{}"
        for message in (history[-1], history[1]):
            if len(json.dumps(history)) > ROOM["prompt"] < 3 * len(message["content"]):
                message["content"] = message["content"][: ROOM["prompt"] // 3] + DROPPED
        try:
            return ask("model", messages=history, tools=[schema(tool) for tool in TOOLS.values()])
        except ValueError:
            ROOM["prompt"] = min(ROOM["prompt"], len(json.dumps(history))) * 3 // 5


def work_with_tools(order: dict[str, Any], history: list[dict[str, Any]]) -> None:
    path, text = order["only_file"], order["text"]
    if not history:
        history.append({"role": "system", "content": SYSTEM})
        text += f"\n\n{order['orientation']}"
        text += f"\n\n{first_look(path)}" if path else ""
    history.append({"role": "user", "content": text})
    STATE["changed"], nudges, made = False, 1, []
    while True:
        reply = ask_model(history)
        history.append({"role": "assistant", "content": reply["text"] or "(no text)"})
        calls = [(call["name"], call["arguments"]) for call in reply["calls"]]
        calls = calls or calls_in(reply["text"])
        made.append(calls)
        if calls and made[-3:] == [calls] * 3:  # it is stuck
            return
        results = [use(name, arguments) for name, arguments in calls]
        if reply["calls"]:
            history[-1].update(content=reply["text"], tool_calls=[*map(valid_call, reply["calls"])])
            for call, result in zip(reply["calls"], results):
                history.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        elif calls:
            history.append({"role": "user", "content": "Results:\n" + "\n\n".join(results)})
        elif not nudges and reply["cut_off"]:
            return
        elif reply["cut_off"]:
            nudges -= 1
            history.append({"role": "user", "content": "That was cut off. Make a smaller edit."})
        elif (
            STATE["changed"]
            or re.search(r"(?m)^\W*(NO CHANGE|QUESTION)\b", reply["text"])
            or write_fence(reply["text"], path)
            or not nudges
        ):
            return
        else:
            nudges -= 1
            history.append(
                {
                    "role": "user",
                    "content": NUDGE,
                }
            )


def work_with_fence(order: dict[str, Any]) -> None:
    """For a model that cannot call tools: one question, and one answer that is the new code.

    Of a long file it gets only the definition that the message names most often. To rewrite that
    function it gets only its signature.
    """
    path = order["only_file"]
    whole = ask("read", path=path)["text"]
    parts = re.findall(r"(?m)^((?:def|class) (\w+).*\n(?:\n*[ \t)].*\n)*)", whole)
    named = max(parts, key=lambda p: len(re.findall(rf"\b{p[1]}\b", order["text"])), default=None)
    head = re.match(r"(?s)def (.*?):\n", named[0]) if named and order.get("rewrite") else None
    part = named[0] if named and (head or len(whole) > longest_read()) else None
    code = (part or whole).rstrip("\n") + "\n"
    form, language = REWRITE if head else FENCE, "python" if path.endswith(".py") else ""
    sample = form.format(
        text=SAMPLES[form], language="python", code=WRONG, head="count_words(text)"
    )
    question = form.format(text=order["text"], language=language, code=code, head=head and head[1])
    turns = [("system", "You write code."), ("user", sample), ("assistant", SOLVED)]
    messages = [{"role": role, "content": text} for role, text in [*turns, ("user", question)]]
    if new := code_in(ask("model", messages=messages)["text"], code, False, path):
        use("write_file", {"path": path, "content": whole.replace(part, new, 1) if part else new})


def main() -> None:
    history: list[dict[str, Any]] = []
    while True:
        order = ask("message")
        ROOM["prompt"] = min(ROOM["prompt"], order["room"]) if history else order["room"]
        if order["style"] == "fence":
            work_with_fence(order)
        else:
            work_with_tools(order, history)


if __name__ == "__main__":
    main()
