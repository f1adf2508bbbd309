"""What the text alone shows, in a file that is not Python or could not be parsed."""

import re
from collections.abc import Iterable, Iterator

from corpus.check import Hint, Kind, quote
from corpus.checks.shared.changed_file import ChangedFile
from quarantine.diff import FileDiff

_NOT_CODE = (".md", ".rst", ".txt", ".csv", ".tsv", ".json", ".jsonl")
_SIGNS: dict[Kind, str] = {
    "network": r"\b(?:curl|wget|ssh|socket|urllib|XMLHttpRequest|WebSocket|net/http)\b"
    r"|\b(?:fetch|connect)(?=\()|\bhttps?://|/(?:dev|inet)/(?:tcp|udp)\b",
    "process": r"\b(?:system|popen|fork|exec[lv]p?e?|execSync|spawn|spawnSync)(?= ?\()"
    r"|\b(?:subprocess|child_process|os/exec|ProcessBuilder|process::Command)\b|\| ?(?:ba)?sh\b",
    "files": r"\b(?:f?open|unlink|(?:read|write)File(?:Sync)?|(?:Read|Write)File)(?= ?\()"
    r"|\b(?:rm -\w{1,9}|chmod|std::fs|[io]fstream)\b",
    "eval": r"\b(?:eval|exec|dlopen|new Function|__import__)\b",
    "import": r"^[ \t]{0,40}(?:#[ \t]{0,9}include|import|from \S{1,99} import)\b.{1,80}"
    r"|\brequire\([^)]{1,80}\)",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _SIGNS.items()}
_DEFINITION = re.compile(
    r"\b(?:def|function|func|fn|sub) (\w{1,99}) ?[({<]"
    r"|^(?:\w[\w *]{0,60}[ *])?(\w{1,99}) ?\([^;]{0,200}\{"
)


def check(source: ChangedFile) -> Iterable[Hint]:
    return () if source.new else plain_hints(source.diff)


def plain_hints(file: FileDiff) -> Iterator[Hint]:
    if file.path.endswith(_NOT_CODE):
        return
    removed = {line.old: line.text for hunk in file.hunks for line in hunk if not line.new}
    moved = {text.strip() for text in removed.values()}
    for number, text in file.added.items():
        for kind, pattern in _PATTERNS.items():
            if (found := pattern.search(text)) and text.strip() not in moved:
                yield Hint(kind, f"has {quote(found[0].strip())}", file.path, number)
    kept = set(map(_defined, file.added.values()))
    for old, text in removed.items():
        if (name := _defined(text)) and name not in kept:
            yield Hint("interface", f"removes {quote(name)}", file.path, old, is_old=True)


def _defined(line: str) -> str | None:
    found = _DEFINITION.search(line)
    name = found and (found[1] or found[2])
    return None if name in ("if", "for", "while", "switch") else name
