"""Read the objects, argument lists and XML parameters that models write, slips included.

Slips are repaired only where the reply still shows its end: what merely stops is `CutOff`.
"""

from __future__ import annotations

import ast
import json
import re
from typing import Any

Fields = dict[str, Any]

POSITIONAL = ""  # the field that lists the values written without a name


class Bare(str):
    """A value written without quotes. Numbers stay text too, so that 007 is typed as 007."""


class Unreadable(ValueError):
    """The text is no object or argument list."""


class CutOff(Unreadable):
    """The text ends inside a string or a bracket."""

    def __init__(self) -> None:
        super().__init__("The reply is cut off.")


_DEEPEST = 30
_LONGEST_SCRIPT = 4000
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
_QUOTES = {'"': '"', "'": "'", "\u201c": '[\u201d"]', "\u2018": "[\u2019']"}
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"', "/": "/"}

_QUOTED_NAME = r"""["'\u201c][^"'\u201d\n]{1,60}["'\u201d]\s*[:\uff1a]"""
_ANY_NAME = rf"""(?:{_QUOTED_NAME}|["']?[A-Za-z_]\w{{0,60}}["']?\s*[:=])"""
_END_MARK = r"(?:</?tool_call>|</(?:code|answer|action)>|```|\[END_TOOL_REQUEST]|<\|end_of_box\|>)"
# A quote ends its string only where the surrounding syntax can go on. Others belong to the text.
_AFTER_STRING = {
    "}": rf"[}}\]]|[,\uff0c]\s*(?:{_ANY_NAME}|[{{}}]|//|\#)|{_QUOTED_NAME}|//\s|\#\s|{_END_MARK}",
    ")": r"""\)(?!["'])|[,\uff0c]\s*(?:\w{1,60}\s*=|["'\d\[()-])""",
    "]": r"[,\]]",
}

_GAP = re.compile(r"(?:[\s,\uff0c]+|(?://|#)[^\n]*)*")
_NAME = re.compile(
    r"""["'\u201c]([^"'\u201d\n:]{1,60})["'\u201d]\s*[:=\uff1a]\s*"""
    r"""|["']?([A-Za-z_]\w{0,60})["']?\s*[:=\uff1a]\s*"""
)
_KEYWORD = re.compile(r"([A-Za-z_]\w{0,60})\s*[:=]\s*")
_STRING_START = re.compile(r"""([rfu]?)("{3}|'{3}|["'\u201c\u2018])""")
_UNCLOSED_WORD = re.compile(r"""[\w+]+(?=,\s*"\w+"\s*:)|<point>[\d ,.]+</point>(?=,\s*\w+=)""")
_BARE = re.compile(r"<\|box_start\|>[^<]{0,80}<\|box_end\|>|[^,\uff0c(){}\[\]\n]+")
_ENDED = re.compile(rf"\s*{_END_MARK}")
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\(.)", re.DOTALL)

_XML_END = re.compile(r"\s*(?:</function>|</(?:\w+:)?invoke>|</?tool_call>)")
_XML_NAME = re.compile(
    r"""\s*(?:<(?:\w+:)?parameter(?:=|\s+name=)["']?(\w+)["']?>"""
    r"|<arg_key>(\w+)</arg_key>\s*<arg_value>)"
)
_XML_VALUE_END = re.compile(
    r"</(?:\w+:)?parameter>|</arg_value>|(?=<parameter=|</function>|</tool_call>)"
)


def read_group(text: str, start: int) -> tuple[Any, int]:
    """The value whose bracket opens at `start`, and where it ends. Raises Unreadable.

    Braces and parentheses give fields; square brackets give a list.
    """
    try:
        return _JSON.raw_decode(text, start)
    except (json.JSONDecodeError, RecursionError):
        reader = _Reader(text, start)
        return reader.group(0), reader.at


def read_parameters(text: str, at: int) -> tuple[Fields, int]:
    """The parameters of an XML tool call, from just after its name. Raises Unreadable."""
    pairs = []
    while not (closer := _XML_END.match(text, at)):
        name = _XML_NAME.match(text, at)
        if not name:
            raise Unreadable("The tool call is cut off or holds something other than parameters.")
        end = _XML_VALUE_END.search(text, name.end())
        if not end:
            raise CutOff
        # The template adds one line break on each side; any other blank is the model's.
        value = re.sub(r"\A\r?\n|\r?\n\Z", "", text[name.end() : end.start()])
        pairs.append((name[1] or name[2], value))
        at = end.end()
    return _fields(pairs), closer.end()


def with_constants(value: Any, script: str) -> Any:
    """A call's arguments, with the constants that the Python before it gave to their names."""
    constants = _constants(script)

    def resolved(part: Any) -> Any:
        if isinstance(part, dict):
            return {name: resolved(item) for name, item in part.items()}
        if isinstance(part, list):
            return [resolved(item) for item in part]
        return constants.get(part, part) if isinstance(part, Bare) else part

    return resolved(value) if constants else value


def _constants(script: str) -> Fields:
    """The script is parsed, never run. A statement that computes makes every name unknown."""
    if "=" not in script or len(script) > _LONGEST_SCRIPT:
        return {}
    try:
        statements = ast.parse(script).body
    except (SyntaxError, ValueError, MemoryError):
        return {}
    constants: Fields = {}
    for statement in statements:
        if isinstance(statement, ast.Assign):
            if not all(_bind(target, statement.value, constants) for target in statement.targets):
                return {}
        elif not isinstance(statement, (ast.Import, ast.ImportFrom, ast.Expr)):
            return {}
    return constants


def _bind(target: ast.expr, value: ast.expr, constants: Fields) -> bool:
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        pairs = zip(target.elts, value.elts)
        return len(target.elts) == len(value.elts) and all(_bind(*p, constants) for p in pairs)
    if isinstance(target, ast.Name) and isinstance(value, ast.Constant):
        literal = value.value
        constants[target.id] = literal if isinstance(literal, str) else Bare(literal)
        return isinstance(literal, (str, int, float))
    return isinstance(target, ast.Attribute)  # a setting, such as pyautogui.PAUSE


def _fields(pairs: list[tuple[str, Any]]) -> Fields:
    fields: Fields = {}
    for name, value in pairs:
        name = snake_case(name)
        if name == "action" and fields.get(name, value) != value:
            raise Unreadable("The reply has two different actions.")
        fields[name] = value
    return fields


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[ -]", "_", name.strip()).lower()


_JSON = json.JSONDecoder(object_pairs_hook=_fields, parse_int=Bare, parse_float=Bare, strict=False)


class _Reader:
    """One forgiving grammar for JSON, Python and JavaScript literals, and argument lists."""

    def __init__(self, text: str, at: int) -> None:
        self.text = text
        self.at = at

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def group(self, depth: int) -> Any:
        if depth > _DEEPEST:
            raise Unreadable("The reply is nested too deeply.")
        closer = _CLOSERS[self.text[self.at]]
        self.at += 1
        pairs, values = [], []
        while not self.closes(closer):
            name = None if closer == "]" else self.take(_NAME if closer == "}" else _KEYWORD)
            value = self.value(closer, depth)
            if name:
                pairs.append((name[name.lastindex or 1], value))
            else:
                values.append(value)
        if closer == "]" or (closer == ")" and depth and not pairs):
            return values
        return _fields([*pairs, (POSITIONAL, values)] if values else pairs)

    def closes(self, closer: str) -> bool:
        self.take(_GAP)
        ahead = self.text[self.at : self.at + 1]
        if ahead == closer or (ahead, closer) in ((")", "]"), ("]", ")")):
            self.at += 1
            return True
        if (ahead, closer) == ("}", "]"):
            return True
        # A forgotten bracket is no cut if a fence closes, or a wrapper does after a whole value.
        if _ENDED.match(self.text, self.at):
            before = self.text[max(0, self.at - 80) : self.at].rstrip()
            if ahead == "`" or before.endswith(("}", "]", '"')):
                return True
            raise CutOff
        return False

    def value(self, closer: str, depth: int) -> Any:
        if self.at >= len(self.text):
            raise CutOff
        if self.text[self.at] in _CLOSERS:
            return self.group(depth + 1)
        if start := self.take(_STRING_START):
            body = self.string(start[2], closer)
            return body if start[1] == "r" else _ESCAPE.sub(_unescape, body)
        if bare := self.take(_BARE):
            word = bare[0].partition(" //")[0].partition(" #")[0].strip()
            return _CONSTANTS.get(word.lower(), Bare(word))
        raise Unreadable(f"The action has a stray {self.text[self.at]!r}.")

    def string(self, quote: str, closer: str) -> str:
        if word := self.take(_UNCLOSED_WORD):
            return word[0]
        ending = rf"{_QUOTES.get(quote, quote)}(?=\s*(?:{_AFTER_STRING[closer]}))"
        # An object that opens inside a JSON string means that the model broke off and began again.
        restart = r'\{\s*"\w+"\s*:' if (quote, closer) == ('"', "}") else "(?!)"
        stops = re.compile(rf"\\.|({ending})|({restart})", re.DOTALL)
        for match in stops.finditer(self.text, self.at):
            if match[2]:
                raise CutOff
            if match[1]:
                body, self.at = self.text[self.at : match.start()], match.end()
                return body
        return self.unclosed_string(quote, closer)

    def unclosed_string(self, quote: str, closer: str) -> str:
        """A string that lacks only its last quote: its line ends in a bracket it never opened."""
        line, _, rest = self.text[self.at :].partition("\n")
        line = line.rstrip()
        spare = line.count(closer) - line.count("(" if closer == ")" else "{")
        ended = _ENDED.match(rest) or (closer == ")" and not rest.strip())
        if not ended or spare < 1 or quote in line or not line.endswith(closer * spare):
            raise CutOff
        self.at += len(line) - spare
        return line[:-spare]


def _unescape(match: re.Match[str]) -> str:
    if match[1] is None:  # a whole run, so that surrogate pairs are joined
        return str(json.loads(f'"{match[0]}"'))
    return _ESCAPES.get(match[1], match[0])
