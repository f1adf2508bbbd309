"""What Coldframe knows of each language whose tests run by a command. One file for each."""

import re

from corpus.languages.go import Go
from corpus.languages.language import Language
from corpus.languages.node import Node
from corpus.languages.python import Python
from corpus.languages.rust import Rust
from corpus.project import layout
from quarantine.snapshot import Snapshot

LANGUAGES = (Go(), Rust(), Node())


def languages_in(command: str) -> list[Language]:
    """Those whose programs it runs."""
    return [one for one in LANGUAGES if re.search(rf"(?<![\w.-])({one.programs})(\s|$)", command)]


def language_for(command: str, base: Snapshot) -> Language:
    """Of the tests that the command runs. `make test` does not say, so then the project does."""
    is_python = re.search(r"\b(python[\d.]*|pytest)\b", command)
    fitting = [
        *languages_in(command),
        *([Python()] if is_python else []),
        *(one for one in LANGUAGES if one.manifest in base.files),
        Python() if layout.suite_files(base) else Language(),
    ]
    return fitting[0]


def language_of(path: str) -> Language | None:
    return next((one for one in LANGUAGES if path.endswith(one.suffixes)), None)


def main_language(base: Snapshot) -> Language | None:
    """None where pytest runs the tests. Python projects often hold a package.json or a crate."""
    python = len(layout.suite_files(base))
    own = Python() if python and Python().command(base) else None
    if python and {"pyproject.toml", "setup.py"} & base.files.keys():
        return own
    tested = (one for one in LANGUAGES if one.manifest in base.files and one.has_tests(base))
    return next((one for one in tested if len(one.suite_files(base)) >= python), own)
