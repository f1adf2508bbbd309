"""Run one of the scripts in `inside/` on a snapshot, and read its lines with suspicion."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from corpus.casefiles.values import from_wire
from quarantine.snapshot import Snapshot
from sandbox.environment.start import BUILD_FAILED
from sandbox.process import Job, Result
from sandbox.sandbox import Sandbox

_START = 'cd / && PROJECT_PYTHONPATH=$PYTHONPATH PYTHONPATH= exec python3 -c "$0" "$@"'
_LOADER = """import sys, types
while sys.argv[2:]:
    name = "corpus.inside." + sys.argv.pop(1)
    sys.modules[name] = types.ModuleType(name)
    exec(sys.argv.pop(1), vars(sys.modules[name]))
exec(sys.argv.pop(1))
"""
_DECODER = json.JSONDecoder(object_hook=from_wire)
_LONGEST_LINE = 1 << 21

Watch = Callable[[Any], None]
"""Is given each line as it comes."""


@dataclass(frozen=True)
class Replies:
    lines: list[Any]
    broken: str | None


def harness_job(name: str, snapshot: Snapshot, seconds: float, uses: Sequence[str] = ()) -> Job:
    """The script can import `worker`, and the scripts that it `uses`."""
    modules = [part for used in ("worker", *uses) for part in (used, script(used))]
    return Job(["sh", "-c", _START, _LOADER, *modules, script(name)], snapshot.files, seconds)


def run_harness(
    name: str,
    order: Mapping[str, Any],
    snapshot: Snapshot,
    sandbox: Sandbox,
    *,
    seconds: float,
    subject: str,
    wanted: int | None = None,
    uses: Sequence[str] = (),
    watch: Watch | None = None,
) -> Replies:
    """`subject` names what is loaded. With `wanted`, any other number of lines is a fault."""
    job, stdin = harness_job(name, snapshot, seconds, uses), json.dumps(order).encode()
    result = _watched(sandbox, job, stdin, watch) if watch else sandbox.run(job, stdin)
    if failure := build_failure(result):
        return Replies([], f"{subject} does not load: {failure}")
    raw = result.stdout.splitlines()
    lines = [_parse(line) for line in (raw if wanted is None else raw[: wanted + 1])]
    match lines:
        case [*_, ["unloadable", str(why)]]:
            return Replies([], f"{subject} does not load: {cut(why)}")
    if result.cap == "time":
        return Replies([], f"the cases did not finish within {seconds:g} s")
    if result.code != 0 or wanted not in (None, len(lines)):
        return Replies([], f"the cases ended without one result each ({result.ending})")
    return Replies(lines, None)


def build_failure(result: Result) -> str | None:
    """In words, if the project's compiled parts could not be built for this command."""
    has_failed = result.code == 126 and result.stderr.startswith(BUILD_FAILED)
    return cut(result.stderr.decode(errors="replace").strip()) if has_failed else None


def show(value: Any) -> str:
    try:
        return cut(repr(value))
    except RecursionError:
        return "a value nested too deeply to show"


def cut(text: str, longest: int = 1000) -> str:
    text = text.encode(errors="backslashreplace").decode()
    return text if len(text) <= longest else f"{text[:longest]}… (cut)"


@cache
def script(name: str) -> str:
    return (Path(__file__).parents[2] / "inside" / f"{name}.py").read_text(encoding="utf-8")


def _watched(sandbox: Sandbox, job: Job, stdin: bytes, watch: Watch) -> Result:
    lines = []
    with sandbox.start(job) as process:
        process.write(stdin)
        process.end_input()
        while (line := process.read_line(_LONGEST_LINE)) is not None:
            lines.append(line)
            watch(_parse(line))
        return replace(process.finish(), stdout=b"\n".join(lines))


def _parse(line: bytes) -> Any:
    try:
        return _DECODER.decode(line.decode())
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        return None
