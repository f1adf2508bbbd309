"""The `program` scorer: arguments and standard input go in; output and exit code are compared."""

import shlex
from collections.abc import Sequence
from typing import Any

from corpus.casefiles.compare import same_output
from corpus.cases import Case
from corpus.checks.hedging import REFUSAL
from corpus.scorer import Batch, Observation
from corpus.scorers.shared.calls import CallScorer
from corpus.scorers.shared.harness import cut, run_harness, show
from quarantine.snapshot import Snapshot


class ProgramScorer(CallScorer):
    def _run(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        if not cases:
            return Batch([])
        config = self.config
        order = {
            "build": config.build,
            "command": config.command,
            "timeout": config.case_timeout,
            "inputs": [case.args for case in cases],
        }
        replies = run_harness(
            "program",
            order,
            snapshot,
            self.sandbox,
            seconds=config.batch_timeout,
            subject="the program",
            wanted=len(cases),
        )
        if replies.broken:
            return Batch.unrun(cases, replies.broken)
        return Batch([self._judge(*pair) for pair in zip(cases, replies.lines, strict=True)])

    def question(self, case: Case) -> str:
        *words, stdin = case.args
        command = cut(f"{self.config.command} {shlex.join(words)}".strip())
        return f"`{command}` with the input {show(stdin)}" if stdin else f"`{command}`"

    def answer(self, case: Case) -> str:
        printing = "" if case.expected is None else f"print {show(case.expected)} and "
        return f"{printing}exit with {case.exit_code}"

    def _judge(self, case: Case, reply: Any) -> Observation:
        match reply:
            case ["exited", int(code), str(out), str(err)]:
                printed = case.expected is None or same_output(
                    case.expected, out, self.config.compare
                )
                complaint = f", saying {show(err.strip())}" if err.strip() else ""
                outcome = f"printed {show(out)} and exited with {code}{complaint}"
                gist = REFUSAL if code else f"printed {show(out.rstrip())}"
                passed = printed and code == case.exit_code
                return Observation(case, float(passed), outcome, gist=gist)
            case ["failed", str(words)]:
                return Observation(case, 0, cut(words))
        return Observation(case, 0, "gave a result that cannot be read")
