"""Code as HTML that hides nothing from its reader."""

import re
import unicodedata
from collections.abc import Iterable

from markupsafe import Markup, escape
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, Number, String, Text, _TokenType

from quarantine.diff import lines_of
from quarantine.snapshot import File

_LARGEST_HIGHLIGHTED = 200_000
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

    def spell(found: re.Match[str]) -> str:
        if unicodedata.category(found[0]) not in ("Cc", "Cf", "Cs", "Zl", "Zp"):
            return found[0]
        return f'<mark class="odd">U+{ord(found[0]):04X}</mark>'

    return Markup(re.sub(r"[^\t\n -~]", spell, str(escape(text))))


def highlight(path: str, file: File | None) -> list[Markup]:
    """One piece of HTML for each of `lines_of(file)`."""
    text = "".join(line.rstrip("\r\n") + "\n" for line in lines_of(file))
    lexer = find_lexer_class_for_filename(path) if len(text) <= _LARGEST_HIGHLIGHTED else None
    tokens: Iterable[tuple[_TokenType, str]] = [(Text, text)]
    if lexer:
        lexed = [(kind, value) for _, kind, value in lexer().get_tokens_unprocessed(text)]
        if "".join(value for _, value in lexed) == text:  # a lexer may not drop or change a thing
            tokens = lexed
    lines = [Markup()]
    for kind, value in tokens:
        style = next(filter(None, map(_CLASSES.get, reversed(kind.split()))), None)
        for index, piece in enumerate(value.split("\n")):
            if index:
                lines.append(Markup())
            if piece:
                shown = visible(piece)
                lines[-1] += (
                    Markup('<span class="{}">{}</span>').format(style, shown) if style else shown
                )
    return lines[:-1]
