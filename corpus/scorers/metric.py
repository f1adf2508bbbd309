"""The `metric` scorer: a number to raise or lower, measured on both versions in turns."""

import shlex
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Any, ClassVar, Self

from pydantic import ValidationInfo, field_validator, model_validator

from corpus.cases import Case, Corpus
from corpus.checks import tampering
from corpus.errors import CorpusError
from corpus.project import layout
from corpus.project.draft import Draft, Project
from corpus.scorer import AimWords, Batch, Prepared, Reading, Score, Scorer, SurveyWarning, Traits
from corpus.scorers.shared.quantity import Unmeasurable as Unmeasurable
from corpus.scorers.shared.quantity import last_quantity
from corpus.scorers.shared.silencing import silencing_remarks, without_new_silencers
from corpus.scorers.shared.suite import PatientConfig
from corpus.scorers.shared.twin import copies_of, draft_twin, paths_in
from corpus.stats.measurement import Gauge, Measurement
from corpus.target import (
    CONFIG,
    PYTEST_KEYS,
    Target,
    required,
)
from quarantine.paths import matches
from quarantine.snapshot import File, Snapshot
from sandbox.process import Job, Result
from sandbox.sandbox import Sandbox

_QUICK_PAIRS = 3
_EXACT_DIGITS = 12
_DIRECTIONS = {"higher": "raise", "lower": "lower"}  # by the aim
_OUTPUT_SHOWN = 6000  # characters
# The host starts its clock when the build is over, and stops it when process 1 reports the end.
_SCRIPT = 'sh -c "$0" >&2 </dev/null && echo && read -r _ && exec sh -c "$1" </dev/null'


class MetricConfig(PatientConfig):
    takes = PYTEST_KEYS | {
        *("metric", "command", "build", "direction", "unit", "repeats", "source"),
        *("hidden", "hidden_command"),
    }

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

    @model_validator(mode="after")
    def _has_a_whole_twin(self) -> Self:
        if (self.hidden or self.hidden_command) and self.metric not in ("time", "output"):
            raise CorpusError(
                f'metric = "{self.metric}" measures no command, so it has no hidden twin',
                "Remove `hidden` and `hidden_command`.",
            )
        if self.hidden and not self.hidden_command:
            raise CorpusError(
                "`score.hidden` names files, but no `hidden_command` measures with them",
                'Add it, for example: hidden_command = "python3 evaluate.py data/test.csv"',
            )
        return self


@dataclass(frozen=True)
class MetricScorer(Scorer):
    editable: Sequence[str]
    base: Snapshot = Snapshot({})
    start: float = 0  # the base's value
    is_steady: bool = False  # the base gave that value every time
    unit: str = ""  # that the base printed beside its number
    printed: dict[str, str] = field(default_factory=dict, repr=False, compare=False)  # by snapshot
    hidden_files: Snapshot | None = None  # if this is the hidden twin

    kind = "metric"
    Config = MetricConfig
    traits = Traits(cases="none", measures=True, runs_alone=True, needs_guard=True)
    aims: ClassVar = {
        "time": AimWords(
            "It runs faster",
            "Make the code faster without changing what it does.",
            "there is a command to time",
        ),
        "size": AimWords(
            "The code gets smaller", "Make the code smaller without changing what it does."
        ),
        "higher": AimWords("A number that a command prints goes up", "Raise the measured number."),
        "lower": AimWords("A number that a command prints goes down", "Lower the measured number."),
    }
    rank = 50
    caveat = (
        "The candidate runs inside what is measured, so it could cut corners that the guard does "
        "not check. Read the diff before you trust this verdict."
    )

    @classmethod
    def guess(cls, project: Project) -> str | None:
        return (
            "time" if project.options.command or layout.runnable_benchmarks(project.base) else None
        )

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        options, direction = project.options, _DIRECTIONS.get(draft.aim)
        draft.score["metric"] = "output" if direction else draft.aim
        if not project.tests:
            what = "number" if direction else draft.aim
            raise CorpusError(
                f"To improve the {what}, something must check that the code still works.",
                f"Write pytest tests, or write {CONFIG} by hand with a `guard`.",
            )
        if draft.aim == "time":
            command = options.command or shlex.join(_benchmark(project.base))
            draft.notes.append(f"The time of `{command}` is what counts.")
        elif not direction:
            return
        elif command := options.command or "":
            draft.notes.append(f"The number that `{command}` prints last is what counts.")
        else:
            remedy = 'Name it, such as --command "python3 evaluate.py data/train.csv".'
            raise CorpusError("Coldframe does not know which command prints the number.", remedy)
        draft.score |= {"command": command, "direction": direction}
        if options.hidden_command:
            draft_twin(draft, project, options.hidden_command)
        _sort_files(draft, project, is_self_reported=bool(direction))

    @classmethod
    def for_target(cls, target: Target, sandbox: Sandbox, hidden_files: Snapshot) -> Self:
        return cls(target.score, sandbox, target.editable)

    @property
    def gauge(self) -> Gauge:
        config, sign = self.config, 1 if self.config.direction == "raise" else -1
        if config.metric == "output":
            gauge = Gauge(name="measured value", unit=config.unit or self.unit, sign=sign)
            return gauge.model_copy(update={"digits": _EXACT_DIGITS} if self.is_steady else {})
        return Gauge(
            name=str(config.metric), unit="s" if config.metric == "time" else "bytes", sign=sign
        )

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        scorer, values = replace(self, base=base, printed={}), []
        try:
            if self.config.metric == "output":
                first = last_quantity(scorer._run_command(base)[0].stdout, self.config.command)
                first = first.preferring(self.config.unit)
                scorer, values = replace(scorer, unit=first.unit), [first.number]
            values += [scorer.measure(base) for _ in range(_QUICK_PAIRS - len(values))]
        except Unmeasurable as why:
            return Prepared(self, corpus, Batch([], str(why)))
        scorer = replace(scorer, start=median(values), is_steady=len(set(values)) == 1)
        return Prepared(scorer, corpus, scorer._batch(scorer.start, base))

    @property
    def keeps_behaviour(self) -> bool:
        return self.config.metric in ("time", "size")

    def commands(self, cases: Sequence[Case]) -> list[str]:
        return list(filter(None, [self.config.build, self.config.command]))

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        return replace(
            self._read_quickly(snapshot), objection=tampering.shadowing(self.base, snapshot)
        )

    def remarks(self, snapshot: Snapshot) -> list[str]:
        base, checks = self.base, tampering.checks_in(snapshot)
        signs = tampering.OF_CHECKS if self.config.metric == "size" else tampering.OF_A_BENCHMARK
        return [
            *tampering.edited_checks(base, snapshot),
            *(silencing_remarks(base, snapshot) if self.config.metric == "output" else ()),
            *tampering.signs_in(base, snapshot, signs, checks),
            *tampering.borrowed_values(base, snapshot, checks),
        ]

    def _read_quickly(self, snapshot: Snapshot) -> Batch:
        try:
            if self.is_steady:
                return self._batch(self.measure(snapshot), snapshot)
            quick = self._in_turns(snapshot, _QUICK_PAIRS)
        except Unmeasurable as why:
            return Batch([], str(why))
        if not quick.direction:
            return self._batch(self.start, snapshot)
        # The machine's speed drifts, so a time is scaled to what the base took at the start.
        is_time = self.config.metric == "time"
        value = self.start * quick.value / quick.base if is_time else quick.value
        return self._batch(value, snapshot)

    def confirm(self, snapshot: Snapshot) -> Measurement | str:
        try:
            return self._in_turns(snapshot, self.config.repeats)
        except Unmeasurable as why:
            return str(why)

    def twin(self, hidden_files: Snapshot) -> Self | None:
        if not (command := self.config.hidden_command):
            return None
        config = self.config.model_copy(update={"command": command})
        # Their modes are not kept, and one of them may be the command.
        files = {path: File(file.data, True) for path, file in hidden_files.files.items()}
        return type(self)(config, self.sandbox, self.editable, hidden_files=Snapshot(files))

    def warnings(self, score: Score, folder: Path) -> Iterable[SurveyWarning]:
        if self.hidden_files is None:
            return
        yield from copies_of(self.hidden_files, self.base)
        shown = score.visible.reading
        if self.is_steady and shown and shown.value == self.start:
            text = "The hidden twin gives the same number as `command`. Does it read other data?"
            yield SurveyWarning(text=text)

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
        result, seconds = self._run_command(snapshot)
        if config.metric == "time":
            return seconds
        return last_quantity(result.stdout, config.command).in_unit(self.unit, config.command)

    def _run_command(self, snapshot: Snapshot) -> tuple[Result, float]:
        """With the seconds that it took. A comment that silences a checker gains nothing."""
        config = self.config
        seconds = config.batch_timeout if config.build else config.case_timeout
        argv = ["sh", "-c", _SCRIPT, config.build, config.command]
        hidden = self.hidden_files.files if self.hidden_files else {}
        files = without_new_silencers(self.base, snapshot).changed(hidden).files
        job = Job(argv, files, seconds, timed=True)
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
        self.printed[snapshot.hash] = result.tail(_OUTPUT_SHOWN).strip()
        return result, taken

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

    def _batch(self, value: float, snapshot: Snapshot) -> Batch:
        config, gauge = self.config, self.gauge
        what = {
            "time": f"the time that `{config.command}` takes",
            "size": "the size of the editable files",
        }.get(str(config.metric), f"the number that `{config.command}` prints last")
        advice = (
            f"{'Raise' if gauge.sign > 0 else 'Lower'} {what}. It is {gauge.show(value)} now. "
            f"This must keep passing: `{config.guard}`"
        )
        if "\n" in (printed := self.printed.get(snapshot.hash, "")):
            advice += f"\nThe command printed:\n{printed}"
        return Batch([], reading=Reading(gauge, value, advice))


def _sort_files(draft: Draft, project: Project, *, is_self_reported: bool) -> None:
    """What the commands name is not editable, and is there even if git ignores it."""
    hidden, files = draft.score.get("hidden", []), project.base.files
    named = paths_in(f"{draft.score['command']} {project.options.hidden_command or ''}", project)
    scripts = [path for path in named if path in files]
    editable = draft.top["editable"]
    if is_self_reported and any(matches(path, editable) for path in scripts):
        editable = layout.source_files(project.base)  # one by one, so that those can be left out
    editable = [glob for glob in editable if not matches(glob, hidden)]
    draft.top["editable"] = [glob for glob in editable if glob not in scripts] or editable
    needed = dict.fromkeys([*named, *hidden])
    draft.top["include"] += [g for g in needed if not any(matches(p, [g]) for p in files)]


def _benchmark(base: Snapshot) -> list[str]:
    """The words of the command that runs the project's first one."""
    named = [path for path in layout.benchmarks(base) if "bench" in path.rpartition("/")[2]]
    if not (paths := layout.runnable_benchmarks(base) or named):
        remedy = 'Name what to time, such as --command "python3 bench.py".'
        raise CorpusError("Coldframe found no benchmark.", remedy)
    runner = ["-m", "pytest", "-q"] if b"def test_" in base.files[paths[0]].data else []
    return ["python3", *runner, paths[0]]
