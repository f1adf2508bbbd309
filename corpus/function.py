"""The `function` scorer: inputs go into a container, and outputs are compared out here."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus.cases import Case
from corpus.compare import agrees
from corpus.scorer import Batch, Observation
from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from sandbox.process import Job, Result
from sandbox.sandbox import Sandbox

_HARNESS = Path(__file__).parent / "inside" / "harness.py"
_LONGEST_SHOWN = 1000


@dataclass(frozen=True)
class FunctionScorer:
    config: ScoreConfig
    sandbox: Sandbox
    noisy = False
    conditions = None

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        if not cases:
            return Batch([])
        # Starting outside /work keeps a snapshot's json.py from replacing the harness's import.
        start = 'cd / && exec python3 -c "$0"'
        job = Job(
            ["sh", "-c", start, _HARNESS.read_text()], snapshot.files, self.config.batch_timeout
        )
        order = {
            "entry": self.config.entry,
            "timeout": self.config.case_timeout,
            "inputs": [case.args for case in cases],
        }
        result = self.sandbox.run(job, json.dumps(order).encode())
        replies = [_parse(line) for line in result.stdout.splitlines()[: len(cases) + 1]]
        if broken := self._why_broken(result, replies, len(cases)):
            return Batch.unrun(cases, broken)
        return Batch([self._judge(case, reply) for case, reply in zip(cases, replies, strict=True)])

    def question(self, case: Case) -> str:
        return f"{self.config.entry.partition(':')[2]}({', '.join(map(_show, case.args))})"

    def answer(self, case: Case) -> str:
        return f"raise {case.raises}" if case.raises else f"return {_show(case.expected)}"

    def _why_broken(self, result: Result, replies: list[Any], wanted: int) -> str | None:
        match replies:
            case [*_, ["unloadable", str(why)]]:
                return f"{self.config.entry} does not load: {why[:_LONGEST_SHOWN]}"
        if result.cap == "time":
            return f"the cases did not finish within {self.config.batch_timeout:g} s"
        if result.code != 0 or len(replies) != wanted:
            return f"the cases ended without one result each ({result.ending})"
        return None

    def _judge(self, case: Case, reply: Any) -> Observation:
        match reply:
            case ["returned", value]:
                passed = not case.raises and agrees(case.expected, value, self.config.compare)
                return Observation(case, float(passed), f"returned {_show(value)}")
            case ["raised", [str(kind), *ancestors], str(message)]:
                passed = bool(case.raises) and str(case.raises).rpartition(".")[2] in (
                    kind,
                    *ancestors,
                )
                return Observation(case, float(passed), _cut(f"raised {kind}: {message}"))
            case ["failed", str(words)]:
                return Observation(case, 0, _cut(words))
        return Observation(case, 0, "gave a result that cannot be read")


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _show(value: Any) -> str:
    try:
        return _cut(repr(value))
    except RecursionError:
        return "a value nested too deeply to show"


def _cut(text: str) -> str:
    text = text.encode(errors="backslashreplace").decode()
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}… (cut)"
