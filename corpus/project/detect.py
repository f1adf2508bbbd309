"""Look at a project, and draft its coldframe.toml."""

import ast
import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from corpus.casefiles.guessing import (
    ANSWER,
    Function,
    Outline,
    column_keys,
    functions_for,
    outline_of,
)
from corpus.casefiles.reading import read_cases_file
from corpus.casefiles.signature import definition_of, signature_of
from corpus.errors import CorpusError
from corpus.project import layout
from corpus.target import CASE_FORMATS, CONFIG
from corpus.text import count, fold
from quarantine.paths import is_private, matches
from quarantine.snapshot import Snapshot

Aim = Literal["function", "program", "tests", "coverage", "time", "size"]

_LARGEST_LOOKED_INTO = 5 * 1024 * 1024
_COMMENTS = {
    "editable": "all that the agent may change",
    "include": "needed, though git ignores it",
    "markers": "a cell with this word means: raise this",
    "leave_out": "these fail only in the sandbox",
}
_TASKS = {
    "program": "Make the program print the expected output for any input like those in the cases.",
    "tests": "Make the failing tests pass by fixing their causes in the source.",
    "coverage": "Write tests for the code that no test runs yet.",
    "time": "Make the code faster without changing what it does.",
    "size": "Make the code smaller without changing what it does.",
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


@dataclass
class Draft:
    aim: Aim
    top: dict[str, Any]
    score: dict[str, Any]
    notes: list[str] = field(default_factory=list)  # what was seen and guessed, in sentences
    sandbox: dict[str, Any] = field(default_factory=dict)

    @property
    def text(self) -> str:
        top, score = (
            "".join(_line(key, value) for key, value in table.items() if value)
            for table in (self.top, self.score)
        )
        sandbox = "".join(_line(key, value) for key, value in self.sandbox.items())
        return f"{top}\n[score]\n{score}" + (sandbox and f"\n[sandbox]\n{sandbox}")


def detect(folder: Path, base: Snapshot, options: InitOptions) -> Draft:
    """Without a guard, which takes a run of the tests. Raises CorpusError."""
    tests, benchmarks = layout.suite_files(base), layout.benchmarks(base)
    cases = None
    if options.aim in (None, "function", "program"):
        cases = _cases_file(
            folder, options, is_sure=not tests or bool(options.aim or options.entry)
        )
    aim = options.aim or _likely_aim(options, bool(cases), bool(tests), bool(benchmarks))
    if aim is None:
        raise _nothing_to_score_by("tests or cases", folder)
    if aim in ("function", "program") and not cases:
        raise _nothing_to_score_by("file of cases", folder)
    if aim == "tests" and not tests:
        raise _nothing_to_score_by("pytest tests", folder)
    top = {
        "name": options.name or _name(folder),
        "task": options.task or _TASKS.get(aim),
        "editable": layout.source_globs(base),
        "include": _generated(folder, base),
    }
    draft = Draft(aim, top, {"kind": aim})
    if cases and aim == "function":
        _for_function(draft, *cases, base, options)
    elif cases:
        _for_program(draft, *cases, base, options)
    elif aim == "tests":
        files = count(len(tests), "file")
        draft.notes.append(f"Found a pytest suite ({files}). Tests that it skips do not count.")
    else:
        _for_metric(draft, base, options)
    if not top["editable"]:
        remedy = f"Run it in the project's top folder, or write {CONFIG} by hand."
        raise CorpusError(f"Coldframe found no source to improve in {folder}.", remedy)
    return draft


def guard_command(failing: Sequence[str]) -> str:
    """The suite, without the tests that do not pass today."""
    if len(failing) > 20:
        failing = [name.partition("[")[0] for name in failing]
    options = (f"--{'deselect' if '::' in name else 'ignore'}={name}" for name in failing)
    return shlex.join(["python3", "-m", "pytest", "-q", *dict.fromkeys(options)])


def _likely_aim(
    options: InitOptions, has_cases: bool, has_tests: bool, has_benchmark: bool
) -> Aim | None:
    if has_cases:
        return "program" if options.command else "function"
    if options.command or (has_benchmark and not has_tests):
        return "time"
    return "tests" if has_tests else None


def _nothing_to_score_by(lacking: str, folder: Path) -> CorpusError:
    return CorpusError(
        f"Coldframe found no {lacking} in {folder} to score a change by.",
        "Write a test that fails, or a CSV file with the columns input and expected and name it "
        "with --cases.",
    )


def _for_function(
    draft: Draft, name: str, outline: Outline, base: Snapshot, options: InitOptions
) -> None:
    if options.entry:
        found = definition_of(options.entry, base)
        fitting = (
            [Function(options.entry, *found, signature_of(options.entry, base))] if found else []
        )
    elif not (fitting := functions_for(outline, name, base)):
        raise CorpusError(
            f"No function in the project fits the columns of {name} ({', '.join(outline.header)}).",
            "Name it with --entry module:function, or name a program with --command.",
        )
    function = next(iter(fitting), None)
    entry = options.entry or fitting[0].entry
    said = (function and ast.get_docstring(function.node)) or ""
    task = f"Make {entry.partition(':')[2]} right for any input like those in the cases. {said}"
    draft.top["task"] = options.task or " ".join(task.split())[:1500]
    if function:
        globs = [glob for glob in draft.top["editable"] if matches(function.path, [glob])]
        draft.top["editable"] = globs or [function.path]
    draft.score |= {"entry": entry, "cases": name, **column_keys(outline, function)}
    draft.notes.append(f"Found cases in {name!r}, and took them to be for {entry}.")
    if others := ", ".join(other.entry for other in fitting[1:6]):
        draft.notes.append(f"They would also fit {others}; `entry` chooses.")


def _for_program(
    draft: Draft, name: str, outline: Outline, base: Snapshot, options: InitOptions
) -> None:
    if not options.command:
        raise CorpusError("A program needs a command.", 'Give it, such as --command "perl wc.pl".')
    words = [word.removeprefix("./") for word in options.command.split()]
    draft.top["editable"] = [w for w in words if w in base.files] or draft.top["editable"] or ["**"]
    draft.score |= {"command": options.command, "cases": name, **column_keys(outline, None)}
    draft.notes.append(f"Found cases in {name!r}.")


def _for_metric(draft: Draft, base: Snapshot, options: InitOptions) -> None:
    draft.score = {"kind": "metric", "metric": draft.aim}
    tests = layout.suite_files(base)
    if draft.aim == "coverage":
        found = (re.match(r"(.*/)?tests?/", path) for path in tests)
        folders = [f"{one[0]}**" for one in found if one] or (["**/test_*.py"] if tests else [])
        draft.top["editable"] = list(dict.fromkeys(folders)) or ["tests/**"]
        return
    if not tests:
        raise CorpusError(
            f"To improve the {draft.aim}, something must check that the code still works.",
            f"Write pytest tests, or write {CONFIG} by hand with a `guard`.",
        )
    if draft.aim == "time":
        argv = options.command.split() if options.command else _benchmark(base)
        command = draft.score["command"] = options.command or shlex.join(argv)
        editable = draft.top["editable"]
        draft.top["editable"] = [glob for glob in editable if glob not in argv] or editable
        draft.notes.append(f"The time of `{command}` is what counts.")


def _benchmark(base: Snapshot) -> list[str]:
    """The words of the command that runs the project's first one."""
    if not (paths := layout.benchmarks(base)):
        remedy = 'Name what to time, such as --command "python3 bench.py".'
        raise CorpusError("Coldframe found no benchmark.", remedy)
    runner = ["-m", "pytest", "-q"] if b"def test_" in base.files[paths[0]].data else []
    return ["python3", *runner, paths[0]]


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


def _name(folder: Path) -> str:
    """The folder's, without the version that an unpacked release has."""
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", re.sub(r"-\d+\.[\w.]+$", "", folder.name))
    return name.strip("._-")[:60] or "project"


def _generated(folder: Path, base: Snapshot) -> list[str]:
    """Version files that a build writes and git ignores. The package needs them to load."""
    packages = (
        path.removesuffix("__init__.py") for path in base.files if path.endswith("/__init__.py")
    )
    paths = (f"{package}{name}" for package in packages for name in ("_version.py", "version.py"))
    return [path for path in paths if path not in base.files and (folder / path).is_file()]


def _line(key: str, value: Any) -> str:
    comment = f"  # {_COMMENTS[key]}" if key in _COMMENTS else ""
    return f"{key} = {_toml(value)}{comment}\n"


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_toml(key)} = {_toml(item)}' for key, item in value.items())} }}"
    text = json.dumps(value, ensure_ascii=False)
    if isinstance(value, list) and len(text) > 80:
        return "[\n{}]".format("".join(f"    {_toml(item)},\n" for item in value))
    return text
