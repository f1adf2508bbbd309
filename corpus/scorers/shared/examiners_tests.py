"""The examiner's file of tests: where it lies, which of them count, and their text."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from corpus.languages import language_of
from corpus.parallel import side_by_side
from corpus.scorer import NewTests, Observation, Scorer
from corpus.scorers.shared.rewritten import functions_by_id
from corpus.scorers.shared.suite import UNCOLLECTED, file_of, function_of
from quarantine.snapshot import File, Snapshot, sha256

RUNS = 2
_OF_A_CHECK = re.compile(r"failed: (assert\b|AssertionError|Failed: |did not finish|crashed)")
_UNKNOWN_NAME = re.compile(
    r"(?:undefined: |has no field or method |unknown field |export named |cannot find \w+ "
    r"|unresolved import |no \w+(?: or associated item)? named |no field )(\S+)"
)
_FRAME = re.compile(r"(?m)^(\S+\.py):\d+: in ")


@dataclass
class Vetting:
    """Of the tests on the base."""

    sound: list[str] = field(default_factory=list)  # their ids
    failing: list[str] = field(default_factory=list)  # those of them that show the problem
    faults: list[str] = field(default_factory=list)  # what is wrong with the others, in words


def file_for(task: str, scorer: Scorer, base: Snapshot) -> NewTests:
    return scorer.new_tests(base, f"task_{sha256((task + base.hash).encode(errors='replace'))[:6]}")


def vet(scorer: Scorer, base: Snapshot, tests: Snapshot, task: str) -> Vetting:
    first, *others = side_by_side(*[partial(scorer.run_tests, base, tests)] * RUNS)
    if broken := next(filter(None, (run.broken for run in (first, *others))), None):
        return Vetting(faults=[broken])
    found = Vetting()
    for one in first.observations:
        name = one.case.id
        again = [o.passed for run in others for o in run.observations if o.case.id == name]
        if again != [one.passed] * len(others):
            found.faults.append(f"{name} is flaky: it does not end the same way in every run")
        elif not one.passed and not _shows_the_problem(one, task):
            found.faults.append(
                f"{name} is broken: it {one.outcome}\n{one.details[-1200:]}".strip()
            )
        else:
            found.sound.append(name)
            found.failing += [] if one.passed else [name]
    return found


def code_of(test: str, file: File) -> str:
    if not file_of(test).endswith(".py"):
        return _block_of(test, file) or file.data.decode(errors="replace")
    function = functions_by_id(file_of(test), file).get(function_of(test))
    return function.text.decode(errors="replace") if function else ""


def with_only(tests: Collection[str], dropped: Collection[str], path: str, file: File) -> File:
    """Without the test functions that have no id among `tests`, or one among `dropped`."""
    if not path.endswith(".py"):
        text = file.data.decode(errors="replace")
        for block in filter(None, (_block_of(test, file) for test in dropped)):
            text = text.replace(block, "")
        return File(re.sub(r"\n{3,}", "\n\n", text).encode())
    kept = set(map(function_of, tests)) - set(map(function_of, dropped))
    lines = file.data.splitlines(keepends=True)
    for name, function in reversed(functions_by_id(path, file).items()):
        if name not in kept and function.node.name.startswith("test"):
            filler = b" " * function.node.col_offset + b"pass\n"  # a class may be left empty
            lines[function.lines[0] - 1 : function.lines[-1]] = [filler] * ("." in function.name)
    return File(re.sub(rb"\n{4,}", b"\n\n\n", b"".join(lines)).rstrip() + b"\n")


def _block_of(test: str, file: File) -> str:
    """In Node, Go or Rust: the test whose head has this name."""
    path, language = file_of(test), language_of(file_of(test))
    names = re.split("::| > ", test)[1:]
    names += [name.partition("/")[0] for name in names]  # Go's subtests
    blocks = list(language.blocks(language.test_start, path, file)) if language else []
    heads = (rf"""(["'`]|func |fn ){re.escape(name)}["'`(]""" for name in reversed(names))
    return next((block for head in heads for block in blocks if re.search(head, block)), "")


def _shows_the_problem(failure: Observation, task: str) -> bool:
    """A failed check, an error from the project's code, or the lack of a name from the task."""
    if not str(failure.case.group).endswith(".py"):
        text = f"{failure.outcome}\n{failure.details}"
        unknown = {
            name for found in _UNKNOWN_NAME.findall(text) for name in re.findall(r"\w+", found)
        }
        is_faulty = failure.outcome.startswith(UNCOLLECTED) or "ReferenceError" in failure.outcome
        return not is_faulty or bool(unknown & set(re.findall(r"\w+", task)))
    if not failure.outcome.startswith("failed: ") or "fixture" in failure.outcome:
        return False
    places = set(_FRAME.findall(failure.details))
    names = re.findall(r"'(\w+)'", failure.outcome)
    return bool(
        _OF_A_CHECK.match(failure.outcome)
        or {place for place in places if not place.startswith(("/", ".."))} - {failure.case.group}
        or ("NameError" not in failure.outcome and set(names) & set(re.findall(r"\w+", task)))
    )
