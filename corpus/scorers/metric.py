"""The `metric` scorer: a number to raise or lower, measured on both versions in turns."""

import math
import re
import shlex
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Any, ClassVar, Self

from pydantic import ValidationInfo, field_validator

from corpus.cases import Case, Corpus
from corpus.checks import tampering
from corpus.errors import CorpusError
from corpus.project import layout
from corpus.project.draft import Draft, Project
from corpus.scorer import AimWords, Batch, Prepared, Reading, Scorer, Traits
from corpus.scorers.shared.suite import PatientConfig
from corpus.stats.measurement import Gauge, Measurement
from corpus.target import (
    CONFIG,
    PYTEST_KEYS,
    Target,
    required,
)
from quarantine.paths import matches
from quarantine.snapshot import Snapshot
from sandbox.process import Job
from sandbox.sandbox import Sandbox

_QUICK_PAIRS = 3
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:[eE][-+]?\d+)?")
# The host starts its clock when the build is over, and stops it when process 1 reports the end.
_SCRIPT = 'sh -c "$0" >&2 </dev/null && echo && read -r _ && exec sh -c "$1" </dev/null'


class Unmeasurable(Exception):
    """The version gave no number."""


class MetricConfig(PatientConfig):
    takes = PYTEST_KEYS | {"metric", "command", "build", "direction", "unit", "repeats", "source"}

    @field_validator("metric", "command", "direction")
    @classmethod
    def _is_there_if_needed(cls, value: Any, info: ValidationInfo) -> Any:
        metric = info.data.get("metric")
        needed = {
            "metric": True,
            "command": metric in ("time", "output"),
            "direction": metric == "output",
        }
        return required(value) if needed[str(info.field_name)] else value


@dataclass(frozen=True)
class MetricScorer(Scorer):
    editable: Sequence[str]
    base: Snapshot = Snapshot({})
    start: float = 0  # the base's value
    is_steady: bool = False  # the base gave that value every time

    kind = "metric"
    Config = MetricConfig
    traits = Traits(cases="none", measures=True, runs_alone=True, needs_guard=True)
    aims: ClassVar = {
        "time": AimWords("It runs faster", "Make the code faster without changing what it does."),
        "size": AimWords(
            "The code gets smaller", "Make the code smaller without changing what it does."
        ),
    }
    rank = 50
    caveat = (
        "The candidate runs inside what is measured, so it could cut corners that the guard does "
        "not check. Read the diff before you trust this verdict."
    )

    @classmethod
    def guess(cls, project: Project) -> str | None:
        return "time" if project.options.command or layout.benchmarks(project.base) else None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        draft.score["metric"] = draft.aim
        if not project.tests:
            raise CorpusError(
                f"To improve the {draft.aim}, something must check that the code still works.",
                f"Write pytest tests, or write {CONFIG} by hand with a `guard`.",
            )
        if draft.aim == "time":
            given, editable = project.options.command, draft.top["editable"]
            argv = given.split() if given else _benchmark(project.base)
            command = draft.score["command"] = given or shlex.join(argv)
            draft.top["editable"] = [glob for glob in editable if glob not in argv] or editable
            draft.notes.append(f"The time of `{command}` is what counts.")

    @classmethod
    def for_target(cls, target: Target, sandbox: Sandbox, hidden_files: Snapshot) -> Self:
        return cls(target.score, sandbox, target.editable)

    @property
    def gauge(self) -> Gauge:
        config, sign = self.config, 1 if self.config.direction == "raise" else -1
        if config.metric == "output":
            return Gauge(name="measured value", unit=config.unit, sign=sign)
        return Gauge(
            name=str(config.metric), unit="s" if config.metric == "time" else "bytes", sign=sign
        )

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        try:
            values = [self.measure(base) for _ in range(_QUICK_PAIRS)]
        except Unmeasurable as why:
            return Prepared(self, corpus, Batch([], str(why)))
        scorer = replace(self, base=base, start=median(values), is_steady=len(set(values)) == 1)
        return Prepared(scorer, corpus, scorer._batch(scorer.start))

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        return replace(
            self._read_quickly(snapshot), objection=tampering.shadowing(self.base, snapshot)
        )

    def remarks(self, snapshot: Snapshot) -> list[str]:
        base, checks = self.base, tampering.checks_in(snapshot)
        signs = tampering.OF_CHECKS if self.config.metric == "size" else tampering.OF_A_BENCHMARK
        return [
            *tampering.edited_checks(base, snapshot),
            *tampering.signs_in(base, snapshot, signs, checks),
            *tampering.borrowed_values(base, snapshot, checks),
        ]

    def _read_quickly(self, snapshot: Snapshot) -> Batch:
        try:
            if self.is_steady:
                return self._batch(self.measure(snapshot))
            quick = self._in_turns(snapshot, _QUICK_PAIRS)
        except Unmeasurable as why:
            return Batch([], str(why))
        if not quick.direction:
            return self._batch(self.start)
        # The machine's speed drifts, so a time is scaled to what the base took at the start.
        is_time = self.config.metric == "time"
        return self._batch(self.start * quick.value / quick.base if is_time else quick.value)

    def confirm(self, snapshot: Snapshot) -> Measurement | str:
        try:
            return self._in_turns(snapshot, self.config.repeats)
        except Unmeasurable as why:
            return str(why)

    def measure_afresh(self, snapshot: Snapshot) -> float | str | None:
        """`observe` reads an unsteady base as it was at the start."""
        try:
            runs = (self.measure(snapshot) for _ in range(_QUICK_PAIRS))
            return None if self.is_steady else median(runs)
        except Unmeasurable as why:
            return str(why)

    def rescaled(self, value: float, base: float, first: float) -> float:
        if self.config.metric == "time" and base:
            return first * (value / base)
        return super().rescaled(value, base, first)

    def measure(self, snapshot: Snapshot) -> float:
        """Once, in a container of its own. Raises Unmeasurable."""
        config = self.config
        if config.metric == "size":
            return sum(len(f.data) for p, f in snapshot.files.items() if matches(p, self.editable))
        seconds = config.batch_timeout if config.build else config.case_timeout
        argv = ["sh", "-c", _SCRIPT, config.build, config.command]
        job = Job(argv, snapshot.files, seconds, timed=True)
        with self.sandbox.start(job) as process:
            process.read_line(1)
            began = time.perf_counter()
            process.write(b"\n")
            result = process.finish()
            taken = time.perf_counter() - began
        if result.code != 0:
            raise Unmeasurable(
                f"`{config.command}` failed ({result.ending}): {result.tail(900)}".strip()
            )
        return taken if config.metric == "time" else _last_number(result.stdout, config.command)

    def _in_turns(self, snapshot: Snapshot, pairs: int) -> Measurement:
        """Which version goes first alternates, so that a drift favours neither."""
        before: list[float] = []
        after: list[float] = []
        turns = [(before, self.base), (after, snapshot)]
        for done in range(1, pairs + 1):
            for values, version in turns:
                values.append(self.measure(version))
            turns.reverse()
            if done >= _QUICK_PAIRS and len(set(before)) == len(set(after)) == 1:
                break
        return Measurement(gauge=self.gauge, before=before, after=after)

    def _batch(self, value: float) -> Batch:
        config, gauge = self.config, self.gauge
        what = {
            "time": f"the time that `{config.command}` takes",
            "size": "the size of the editable files",
        }.get(str(config.metric), f"the number that `{config.command}` prints last")
        advice = (
            f"{'Raise' if gauge.sign > 0 else 'Lower'} {what}. It is {gauge.show(value)} now. "
            f"This must keep passing: `{config.guard}`"
        )
        return Batch([], reading=Reading(gauge, value, advice))


def _last_number(output: bytes, command: str) -> float:
    last = output.decode(errors="replace").strip().rpartition("\n")[2][-1000:]
    numbers = [float(text.replace(",", "")) for text in _NUMBER.findall(last)]
    if len(numbers) != 1 or not math.isfinite(numbers[0]):
        raise Unmeasurable(f"the last line of `{command}` should hold one number: {last!r}")
    return numbers[0]


def _benchmark(base: Snapshot) -> list[str]:
    """The words of the command that runs the project's first one."""
    if not (paths := layout.benchmarks(base)):
        remedy = 'Name what to time, such as --command "python3 bench.py".'
        raise CorpusError("Coldframe found no benchmark.", remedy)
    runner = ["-m", "pytest", "-q"] if b"def test_" in base.files[paths[0]].data else []
    return ["python3", *runner, paths[0]]
