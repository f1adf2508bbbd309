"""Code as HTML that hides nothing from its reader."""

import time
from collections.abc import Collection
from pathlib import PurePosixPath

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String

from corpus.checks.diff.invisible import code_of, invisible_in
from quarantine.diff import lines_of
from quarantine.snapshot import File

_LARGEST_HIGHLIGHTED = 200_000
_SECONDS = 1.0
# A candidate names its own files, and some of the rarer lexers can be made to run for hours.
_LEXERS = {
    **{name: name for name in ("awk", "c", "cpp", "css", "go", "html", "ini", "java", "js")},
    **{name: name for name in ("json", "lua", "py", "rb", "rs", "sh", "sql", "toml", "ts", "yaml")},
    "pyi": "py",
    "h": "c",
    "cc": "cpp",
    "mjs": "js",
    "bash": "sh",
    "yml": "yaml",
    "pl": "perl",
}
_CLASSES = {
    Comment: "comment",
    String: "string",
    Number: "number",
    Keyword: "keyword",
    Name.Builtin: "builtin",
    Name.Function: "name",
    Name.Class: "name",
}


def visible(text: str) -> Markup:
    """Escaped, with invisible and direction-changing characters spelled out."""
    spelled = {ord(c): f'<mark class="odd">{code_of(c)}</mark>' for c in invisible_in(text)}
    return Markup(str(escape(text)).translate(spelled)) if spelled else escape(text)


def highlight(path: str, file: File | None) -> list[Markup]:
    """One piece of HTML for each of `lines_of(file)`."""
    lines = dict(enumerate(lines_of(file), 1))
    coloured = Highlighter().lines(path, file, lines)
    return [coloured.get(n) or visible(line.rstrip("\r\n")) for n, line in lines.items()]


class Highlighter:
    """For one page. Colour is a courtesy, so it ends when its time is up."""

    def __init__(self) -> None:
        self._deadline = time.thread_time() + _SECONDS

    def lines(self, path: str, file: File | None, wanted: Collection[int]) -> dict[int, Markup]:
        """Those of the `wanted` lines that it could colour, by their numbers."""
        lexer = _LEXERS.get(PurePosixPath(path).suffix[1:])
        if not (wanted and lexer and file) or len(file.data) > _LARGEST_HIGHLIGHTED:
            return {}
        text = "".join(line.rstrip("\r\n") + "\n" for line in lines_of(file))
        found: dict[int, Markup] = {}
        pieces: list[Markup] = []
        number, place, last = 1, 0, max(wanted)
        for _, kind, value in get_lexer_by_name(lexer).get_tokens_unprocessed(text):
            is_faithful = text.startswith(value, place)  # a lexer may not drop or change a thing
            if not is_faithful or number > last or time.thread_time() > self._deadline:
                break
            place += len(value)
            for index, piece in enumerate(value.split("\n")):
                if index:
                    found |= {number: Markup().join(pieces)} if pieces else {}
                    number, pieces = number + 1, []
                if piece and number in wanted:
                    style = next(filter(None, map(_CLASSES.get, reversed(kind.split()))), None)
                    span = Markup('<span class="{}">{}</span>')
                    pieces.append(span.format(style, visible(piece)) if style else visible(piece))
        return found
