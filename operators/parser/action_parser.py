"""Turn a vision model's reply into the one action that it asks for.

This module finds the calls in a reply. `action_syntax` reads each one's arguments, and
`action_meaning` says which action it is.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from action_meaning import MOVES, Action, Call, action_of, is_verb, point_of, verb_of
from action_syntax import (
    POSITIONAL,
    CutOff,
    Fields,
    Unreadable,
    read_group,
    read_parameters,
    with_constants,
)

# These bound the work on a reply that loops. A failed read may have gone to the reply's end.
_MOST_READS = 200
_MOST_FAILURES = 8
_THINK = r"(?:think|thinking|thought|reasoning|think_never_used_\w+)"
_THINK_CLOSER = re.compile(rf"</{_THINK}>|\[/THINK]|\u25c1/think\u25b7", re.IGNORECASE)
_COLON = r"\*{0,2}[ ]?[:\uff1a]"
_LANDMARK = re.compile(
    rf"""
      (?P<think>      <{_THINK}> | \[THINK] | \u25c1think\u25b7 )
    | (?P<unthink>    {_THINK_CLOSER.pattern} )
    | (?P<analysis>   <\|channel\|>analysis<\|message\|> )
    | (?P<memory>     ^[#*\ ]{{0,6}} memory {_COLON} [*\s]* (?=\[) )
    | (?P<thought>    ^[#*\ ]{{0,6}} (?:thought|thinking|reason|reasoning|memory|observation)
                      {_COLON} )
    | (?P<xml>        <function=["']?(?P<function>[\w.]+)["']?>
                    | <(?:\w+:)?(?:invoke|function)\ name="(?P<invoke>[\w.]+)">
                    | \bto=functions\.(?P<recipient>\w+)[\w\ <|>]{{0,60}}?<\|message\|>
                    | <tool_call>\s*(?P<tool>\w+)\s*(?=<arg_key>|</tool_call>) )
    | (?P<marker>     (?:^[#*\ ]{{0,6}}(?:action|code) | \b(?-i:Action)) {_COLON}
                    | <(?:tool_call|code|answer|action)> | <\|begin_of_box\|> )
    | (?P<fence>      ``` )
    | (?P<comment>    (?<!\S)\#\ (?!step\b)[^\n<{{]* )
    | (?P<stump>      <function(?:=\w*)?\Z )
    | (?P<point>      <points?\ (?=[^<>]{{0,200}}?\b(?:x1?|coords)=) )
    | (?P<object>     \{{ (?=\s*(?:["'\u201c]|\w+\s*:|\Z)) )
    | (?P<call>       (?a:(?<![\w.])[a-z_][\w.]{{0,60}}) (?=\(|\ \(\d+,) )
    | (?P<word>       (?:^|(?<=```)) (?-i:WAIT|DONE|FAIL) (?=[\ \r]*(?:$|```)) )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_CHANNEL_END = re.compile(r"<\|(?:end|start|channel)\|>")
_POINT_TAG = re.compile(r"([^<>]*)(?:/>|>[^<]*</points?>)")
_ATTRIBUTE = re.compile(r"""\b(\w+)=["']([^"']*)["']""")
_ACTION_LINE = re.compile(
    rf"^[#* ]{{0,6}}action{_COLON}[*\s]*(\w+)(?: (up|down|left|right))?\.?[ \r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_FIELD_LINE = re.compile(r"^(\w+): +(.*)", re.MULTILINE)
_NAMES_AN_ACTION = re.compile(r"""[^{]*?\b(?:action|action_type|name|type)["']?\s*:""")
_STATEMENT_START = re.compile(r"(?:\A|[\n;:>\uff1a]|```\w*)[ \t*\[-]*\Z")
_LINE_END = re.compile(r"[`.*; \r]*(?:\n|\Z)")
_VAGUE_ARGUMENTS = re.compile(r"""\([^()'"\d]{0,80}\)""")
_SCRIPT_HEADER = re.compile(r"\A(?:\w*\r?\n| +)")  # a fence's language, or the gap after a marker
_OPENING_BRACE = re.compile(r"\s*{")

_TOOLS = ("computer", "computer_use", "mobile_use", "browser_use", "do")
_ARGUMENTS = ("arguments", "args", "input", "parameters", "params", "action_input", "action_inputs")
_NAMES = ("name", "type", "tool_name", "tool", "function", "command")
_ENVELOPES = (
    "actions next_action tool_call tool_calls tool_use function function_call content parts "
    "output message choices candidates"
)


def parse_action(reply: str) -> dict[str, Any]:
    """The reply's action: click, double_click, type, key, scroll, wait or done.

    Raises ValueError if the reply is cut off, has no action that can be performed, has two
    different ones, or acts only inside its thinking.
    """
    if not isinstance(reply, str):
        raise ValueError("The reply is not text.")
    try:
        actions = _actions(_Scan(reply).calls())
    except RecursionError:
        raise ValueError("The reply is nested too deeply.") from None
    if not actions:
        raise ValueError("The reply has no action outside its thinking.")
    if any(action != actions[0] for action in actions):
        raise ValueError("The reply has two different actions. Give one at a time.")
    return actions[0]


def _actions(calls: list[Call]) -> list[Action]:
    """A script's pauses, and a move that only aims the next call, are no actions of their own."""
    calls = [call for call in calls if call.verb != "sleep"] or calls
    actions = []
    aim: Action = {}
    for number, call in enumerate(calls, 1):
        if call.verb in MOVES and number < len(calls):
            aim = {axis: str(value) for axis, value in point_of(call).items()}
            continue
        if aim and not point_of(call):
            call = Call(call.name, {**call.fields, **aim})
        actions.append(action_of(call))
    return actions


class _Found(NamedTuple):
    calls: list[Call] | Unreadable  # an error counts only if it turns out not to be thinking
    aside: bool  # inside a sentence or a thought, so that a marked action overrules it


class _Scan:
    """One pass over a reply. Whatever is read is skipped, so typed text is never a landmark."""

    def __init__(self, reply: str) -> None:
        self.reply = reply
        self.at = 0
        self.answer_start = 0
        self.script_start = 0
        self.in_thought = False
        self.reads = 0
        self.failures = 0
        self.found: list[_Found] = []

    def calls(self) -> list[Call]:
        while landmark := _LANDMARK.search(self.reply, self.at):
            self.at = landmark.end()
            self.visit(landmark)
        calls = []
        for found in self.found:
            if isinstance(found.calls, Unreadable):
                raise ValueError(str(found.calls))
            calls += found.calls
        if len(calls) > _MOST_READS:
            raise ValueError("The reply has too many actions. Give one at a time.")
        return calls or _calls_in_lines(self.reply[self.answer_start :])

    def visit(self, landmark: re.Match[str]) -> None:
        kind = landmark.lastgroup
        if kind in ("fence", "marker"):
            self.script_start = self.at
        if kind in ("think", "analysis"):  # the latter is the thinking of OpenAI's Harmony format
            ending = _THINK_CLOSER if kind == "think" else _CHANNEL_END
            if not (closer := ending.search(self.reply, self.at)):
                raise ValueError("The reply ends inside its thinking.")
            self.at = self.answer_start = closer.end()
        elif kind == "unthink":  # the chat template wrote the opener
            self.found, self.answer_start, self.in_thought = [], self.at, False
        elif kind == "memory":
            self.skip_memory()
        elif kind in ("thought", "fence"):
            self.in_thought = kind == "thought"
        elif kind == "stump":
            raise CutOff
        elif kind == "marker":
            self.overrule_asides()
        elif kind == "xml":
            self.overrule_asides()
            self.read(landmark)
        elif kind in ("object", "point", "word") or (kind == "call" and _is_callable(landmark[0])):
            self.read(landmark)

    def overrule_asides(self) -> None:
        self.found = [found for found in self.found if not found.aside]
        self.in_thought = False

    def skip_memory(self) -> None:
        """GLM keeps a list of notes, which may quote the actions of earlier steps."""
        self.count_read()
        self.in_thought = True
        try:
            self.at = read_group(self.reply, self.at)[1]
        except Unreadable as error:  # then it is prose, like any other thought
            self.count_failure(error)

    def count_read(self) -> None:
        self.reads += 1
        if self.reads > _MOST_READS:
            raise ValueError("The reply has too many actions. Give one at a time.")

    def count_failure(self, error: Unreadable) -> None:
        self.failures += 1
        if self.failures > _MOST_FAILURES:
            raise ValueError(str(error)) from None

    def read(self, landmark: re.Match[str]) -> None:
        self.count_read()
        start = landmark.start()
        inline = not _STATEMENT_START.search(self.reply[max(0, start - 40) : start])
        if inline and landmark["call"] and (self.in_thought or self.is_prose()):
            return
        aside = not landmark["xml"] and (inline or self.in_thought)
        try:
            self.found.append(_Found(self.calls_at(landmark), aside))
        except Unreadable as error:
            self.count_failure(error)
            if isinstance(error, CutOff):  # what follows may be its text, and overrules nothing
                self.found.append(_Found(error, aside=False))
            elif not landmark["object"] or _NAMES_AN_ACTION.match(self.reply, self.at):
                self.found.append(_Found(error, aside))

    def is_prose(self) -> bool:
        """As in "the file type(s)" or "too early for done() here": nothing concrete is passed."""
        inside = _VAGUE_ARGUMENTS.match(self.reply, self.at)
        return bool(inside and not _LINE_END.match(self.reply, inside.end()))

    def calls_at(self, landmark: re.Match[str]) -> list[Call]:
        if landmark["word"]:
            return [Call(landmark[0], {})]
        if landmark["point"]:
            if not (tag := _POINT_TAG.match(self.reply, self.at)):
                raise CutOff
            self.at = tag.end()
            return _calls_in_point(dict(_ATTRIBUTE.findall(tag[1])))
        if landmark["object"]:
            value, self.at = read_group(self.reply, landmark.start())
            return list(_calls_in(value))
        if landmark["call"]:
            fields, self.at = read_group(self.reply, self.reply.index("(", self.at))
            before = self.reply[self.script_start : landmark.start()]
            fields = with_constants(fields, _SCRIPT_HEADER.sub("", before))
        elif opening := _OPENING_BRACE.match(self.reply, self.at):
            fields, self.at = read_group(self.reply, opening.end() - 1)
        else:
            fields, self.at = read_parameters(self.reply, self.at)
        name = next(filter(None, landmark.group("call", "function", "invoke", "recipient", "tool")))
        return list(_calls_in({"name": name, "arguments": fields}))


def _is_callable(name: str) -> bool:
    return is_verb(name) or verb_of(name) in _TOOLS


def _calls_in(value: Any) -> Iterator[Call]:
    """The calls in a JSON value, inside whichever envelope its API puts around them."""
    if isinstance(value, list):
        for item in value:
            yield from _calls_in(item)
    if not isinstance(value, dict):
        return
    arguments = _arguments(value)
    fields = {**value, **(arguments or {})}
    action = fields.get("action_type") or fields.get("action")
    written = (source.get(key) for source in (value, fields) for key in _NAMES)
    names = [name for name in written if isinstance(name, str)]
    verb = next(filter(is_verb, names), None)
    if isinstance(action, (dict, list)):
        yield from _calls_in(action)
    elif isinstance(action, str) and "(" in action:
        yield from _Scan(action).calls()
    elif isinstance(action, str) and (is_verb(action) or not verb):
        yield Call(action, fields)
    elif verb:
        yield Call(verb, fields)
    elif names and arguments is not None:
        yield Call(names[0], fields)
    elif len(value) == 1 and is_verb(key := next(iter(value))) and isinstance(value[key], dict):
        yield Call(key, value[key])
    else:
        yield from _calls_in([value.get(key) for key in _ENVELOPES.split()])


def _arguments(value: Fields) -> Fields | None:
    for key in _ARGUMENTS:
        arguments = value.get(key)
        if isinstance(arguments, str) and arguments.lstrip().startswith("{"):
            arguments = read_group(arguments, arguments.index("{"))[0]
        if isinstance(arguments, dict):
            return arguments
    unnamed = Call("", value).positional  # the word "arguments" was left out
    return next((item for item in unnamed if isinstance(item, dict)), None)


def _calls_in_point(attributes: dict[str, str]) -> list[Call]:
    """Molmo points instead of naming a click. Each point is one."""
    if "coords" in attributes:  # for each image: its number, then number, x and y of each point
        images = [image.split() for image in attributes["coords"].split(";")]
        places = [words[at : at + 2] for words in images for at in range(2, len(words), 3)]
    else:
        suffixes = [name[1:] for name in attributes if re.fullmatch(r"x\d*", name)]
        places = [[attributes[f"x{n}"], attributes.get(f"y{n}", "")] for n in suffixes]
    return [Call("click", {"point": place}) for place in places]


def _calls_in_lines(answer: str) -> list[Call]:
    """The last resort: "Action: scroll down", or "action: click" with a line for each field."""
    fields = {name: value.strip().strip('"') for name, value in _FIELD_LINE.findall(answer)}
    return [
        Call(name, {**fields, POSITIONAL: [direction] if direction else []})
        for name, direction in _ACTION_LINE.findall(answer)
    ]
