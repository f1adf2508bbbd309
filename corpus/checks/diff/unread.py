"""A file that could not be searched, or only as plain text."""

from collections.abc import Iterator

from corpus.check import Hint
from corpus.checks.shared.changed_file import ChangedFile


def check(source: ChangedFile) -> Iterator[Hint]:
    file = source.diff
    if file.after and (file.binary or file.too_large):
        why = "binary" if file.binary else "too large"
        yield Hint("unread", f"is {why}, so it is neither shown nor searched", file.path)
    elif source.trouble:
        yield Hint("unread", f"was searched as plain text only: {source.trouble}", file.path)
