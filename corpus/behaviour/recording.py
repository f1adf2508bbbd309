"""Record the calls that a project's own tests, cases and benchmarks make on the base."""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from corpus.behaviour.calls import Call, callee, variable_of
from corpus.behaviour.changes import Line
from corpus.project.layout import program_files, test_code
from corpus.scorers.shared.harness import run_harness, script
from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from sandbox.sandbox import Sandbox

_WINDOW = 16  # statements; a longer history of one object becomes several calls
_ALIKE = 2
_PATIENCE = 10  # seconds without a call, at least, after which a command counts as hanging
_VARIABLE = re.compile(r"\b_\d+_(\w+)")
_TAKEN = {*dir(builtins), *keyword.kwlist, "datetime", "collections", "operator", "uuid", "math"}


class Step(NamedTuple):
    statement: str
    function: Line | None = None  # where the called one starts
    reached: frozenset[Line] = frozenset()  # the same for all that ran
    raised: str = ""
    is_inner: bool = False  # the project made this call, and not its tests


@dataclass
class Recording:
    histories: list[list[Step]] = field(default_factory=list)
    roots: set[str] = field(default_factory=set)  # the folders that its modules came from

    def __add__(self, other: "Recording") -> "Recording":
        return Recording(self.histories + other.histories, self.roots | other.roots)

    @property
    def steps(self) -> Iterator[Step]:
        return (step for history in self.histories for step in history)


def call_of(history: Sequence[Step]) -> Call:
    return tuple(step.statement for step in history)


def record(
    commands: Sequence[str], base: Snapshot, config: ScoreConfig, sandbox: Sandbox
) -> Recording:
    """A command may fail: the calls that it made until then are kept."""
    if not commands:
        return Recording()
    modules = ("describe", "literal", "recorder")
    order = {
        "commands": commands,
        "source": program_files(base),
        "tests": test_code(base),
        "modules": [(f"corpus.inside.{name}", script(name)) for name in modules],
        "patience": max(config.case_timeout, _PATIENCE),
        "seconds": config.batch_timeout,
    }
    seconds = config.batch_timeout + _PATIENCE
    replies = run_harness("record", order, base, sandbox, seconds=seconds, subject="the recorder")
    return read_notes(replies.lines)


def read_notes(lines: Sequence[Any]) -> Recording:
    """inside/recorder.py describes the lines."""
    recording = Recording()
    functions: dict[int, Line] = {}
    processes: list[list[Step]] = [[]]
    for line in lines:
        match line:
            case ["process"]:
                functions = {}
                processes.append([])
            case ["root", str(folder)]:
                recording.roots.add(folder)
            case ["function", str(path), int(first)]:
                functions[len(functions)] = path, first
            case ["step", str(statement), own, list(codes), str(raised), bool(is_inner)]:
                with suppress(KeyError, TypeError):
                    reached = frozenset(functions[code] for code in codes)
                    step = Step(statement, functions.get(own), reached, raised, is_inner)
                    processes[-1].append(step)
    found: dict[Call, list[Step]] = {}
    for history in (history for steps in processes for history in _histories(steps)):
        with suppress(SyntaxError):
            named = _with_plain_names(history)
            if all(map(callee, call := call_of(named))) and not (
                call in found and named[0].is_inner
            ):
                found[call] = named
    shapes = Counter[Call]()
    for call, history in found.items():  # a loop over one object gives many that are much alike
        shapes[shape := tuple(map(callee, call))] += 1
        if len(call) < _WINDOW or shapes[shape] <= _ALIKE:
            recording.histories.append(history)
    return recording


def _histories(steps: list[Step]) -> Iterator[list[Step]]:
    """The steps that share objects, in their order. Each history makes the objects that it uses."""
    uses = [[found[0] for found in _VARIABLE.finditer(step.statement)] for step in steps]
    makers = {name: n for n, step in enumerate(steps) if (name := variable_of(step.statement))}
    groups = {n: [n] for n in range(len(steps))}
    for number, names in enumerate(uses):
        for maker in (makers[name] for name in names if name in makers):
            small, large = sorted((groups[number], groups[maker]), key=len)
            if small is not large:
                large += small
                groups |= dict.fromkeys(small, large)
    for group in {
        id(group): sorted(group) for n, group in groups.items() if n == group[0]
    }.values():
        # What follows a call with the wrong types is not compared, so such a call stands apart.
        odd = [n for n in group if steps[n].raised in ("TypeError", "AttributeError")]
        rest = [n for n in group if n not in odd] if odd else group
        windows = (rest[start : start + _WINDOW] for start in range(0, len(rest), _WINDOW))
        for window in (*windows, *([n] for n in odd)):
            for number in window:  # which grows meanwhile
                window += {makers[name] for name in uses[number] if name in makers} - set(window)
            if len(window) <= 3 * _WINDOW:
                yield [steps[number] for number in sorted(window)]


def _with_plain_names(history: list[Step]) -> list[Step]:
    """A result that no later step uses gets no variable, so it is described at once."""
    names: dict[str, str] = {}

    def plain(found: re.Match[str]) -> str:
        if found[0] not in names:
            label = "result" if found[1] in _TAKEN else found[1].rstrip("0123456789")
            choices = (f"{label}{n if n > 1 else ''}" for n in range(1, len(names) + 2))
            names[found[0]] = next(one for one in choices if one not in names.values())
        return names[found[0]]

    text, renamed = " ".join(call_of(history)), []
    for step in history:
        statement, name = step.statement, variable_of(step.statement)
        if name and len(re.findall(rf"\b{name}\b", text)) == 1:
            statement = statement.removeprefix(f"{name} = ")
        renamed.append(step._replace(statement=_VARIABLE.sub(plain, statement)))
    return renamed
