"""A project as `init` sees it, and the draft of its coldframe.toml."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from corpus.casefiles.guessing import (
    ANSWER,
    Outline,
    outline_of,
)
from corpus.casefiles.reading import read_cases_file
from corpus.errors import CorpusError
from corpus.languages import main_language
from corpus.languages.language import Language
from corpus.project import layout
from corpus.target import CASE_FORMATS
from corpus.text import fold, to_toml
from quarantine.paths import is_private
from quarantine.snapshot import Snapshot

Aim = str
"""One of a scorer's `aims`."""

_LARGEST_LOOKED_INTO = 5 * 1024 * 1024
_ADD_CASES = (
    "Write a test that fails, or a CSV file with the columns input and expected and name it "
    "with --cases."
)
_COMMENTS = {
    "editable": "all that the agent may change",
    "task": "for a cycle that is given no --task",
    "include": "needed, though git ignores it",
    "markers": "a cell with this word means: raise this",
    "case_timeout": "seconds for one test",
    "hidden_command": "only the verdict runs it",
    "hidden": "the agent never sees these",
    "leave_out": "these fail only in the sandbox",
}


@dataclass(frozen=True)
class InitOptions:
    """What the person said. None leaves it to the guess."""

    aim: Aim | None = None
    cases: str | None = None
    entry: str | None = None
    command: str | None = None
    name: str | None = None
    task: str | None = None
    edits_tests: bool = False  # as a task in words does, which also brings a line in the changelog
    report: str | None = None
    hidden_command: str | None = None
    hidden: tuple[str, ...] = ()
    prompt: str | None = None


@dataclass
class Draft:
    aim: Aim
    top: dict[str, Any]  # the keys above [score]
    score: dict[str, Any]
    notes: list[str] = field(default_factory=list)  # what was seen and guessed, in sentences
    sandbox: dict[str, Any] = field(default_factory=dict)
    trouble: tuple[str, str] | None = None  # why its tests cannot run yet, and the remedy

    @property
    def text(self) -> str:
        top, score = (
            "".join(_line(key, value) for key, value in table.items() if value)
            for table in (self.top, self.score)
        )
        sandbox = "".join(_line(key, value) for key, value in self.sandbox.items())
        return f"{top}\n[score]\n{score}" + (sandbox and f"\n[sandbox]\n{sandbox}")


@dataclass(frozen=True)
class Project:
    """Its files are read, and never run."""

    folder: Path
    base: Snapshot
    options: InitOptions

    @cached_property
    def tests(self) -> list[str]:
        return layout.suite_files(self.base)

    @cached_property
    def language(self) -> Language | None:
        """Of its tests, unless pytest runs them."""
        return main_language(self.base)

    @cached_property
    def cases(self) -> tuple[str, Outline] | None:
        """The name and the outline of the file that most likely holds its cases."""
        options = self.options
        is_sure = not (self.tests or self.language) or bool(
            options.aim or options.entry or options.prompt
        )
        return _cases_file(self.folder, options, is_sure=is_sure)

    def needed_cases(self) -> tuple[str, Outline]:
        if not self.cases:
            raise self.lacks("file of cases")
        return self.cases

    def lacks(self, what: str, remedy: str = _ADD_CASES) -> CorpusError:
        problem = f"Coldframe found no {what} in {self.folder} to score a change by."
        return CorpusError(problem, remedy)


def _cases_file(folder: Path, options: InitOptions, *, is_sure: bool) -> tuple[str, Outline] | None:
    """Beside a test suite, a file must say that it holds cases; data for those tests does not."""
    if options.cases:
        path = folder / options.cases
        name = str(path.relative_to(folder)) if path.is_relative_to(folder) else str(path)
        return name, outline_of(read_cases_file(path, "Give its path from the project."), name)
    ranked = []
    for path in sorted([*folder.glob("*.*"), *folder.glob("*/*.*")]):
        name = str(path.relative_to(folder))
        is_of_tools = name.startswith((".", "package", "tsconfig")) or is_private(name)
        is_of_tests = not is_sure and name.startswith("test") and "/" in name
        if path.suffix.lower() not in CASE_FORMATS or is_of_tools or is_of_tests:
            continue
        is_named_so = "case" in name.lower()
        with suppress(CorpusError, OSError):
            if is_named_so or path.stat().st_size < _LARGEST_LOOKED_INTO:
                outline = outline_of(read_cases_file(path, ""), name)
                signs = is_named_so + any(ANSWER.search(fold(c)) for c in outline.header)
                if (signs or is_sure) and len(outline.data_columns) > 1 and outline.rows:
                    ranked.append(((-signs, name.count("/"), name), outline))
    if not ranked:
        return None
    (_, _, name), outline = min(ranked)
    return name, outline


def _line(key: str, value: Any) -> str:
    comment = f"  # {_COMMENTS[key]}" if key in _COMMENTS else ""
    return f"{key} = {to_toml(value)}{comment}\n"
