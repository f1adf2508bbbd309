"""The `program` scorer: arguments and standard input go in; output and exit code are compared."""

import shlex
from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import field_validator

from corpus.casefiles.compare import same_output
from corpus.casefiles.guessing import column_keys
from corpus.cases import Case
from corpus.checks.hedging import REFUSAL
from corpus.errors import CorpusError
from corpus.project.draft import Draft, Project
from corpus.scorer import AimWords, Batch, Observation, Traits
from corpus.scorers.shared.calls import CallScorer
from corpus.scorers.shared.harness import cut, run_harness, show
from corpus.target import FILE_KEYS, ScoreConfig, required
from quarantine.snapshot import Snapshot

_CASES_RECORDED, _LONGEST_RECORDED = 12, 20_000
_TASK = "Make the program print the expected output for any input like those in the cases."


class ProgramConfig(ScoreConfig):
    takes = FILE_KEYS | {"command", "build"}

    _has_a_command = field_validator("command")(required)


class ProgramScorer(CallScorer):
    kind = "program"
    Config = ProgramConfig
    traits = Traits(rows_are_commands=True)
    aims: ClassVar = {
        "program": AimWords(
            "A program gets its cases right", _TASK, "there is a command, and a file of cases"
        )
    }
    rank = 20

    @classmethod
    def guess(cls, project: Project) -> str | None:
        return "program" if project.cases and project.options.command else None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        name, outline = project.needed_cases()
        if not (command := project.options.command):
            remedy = 'Give it, such as --command "perl wc.pl".'
            raise CorpusError("A program needs a command.", remedy)
        words = [word.removeprefix("./") for word in command.split()]
        named = [word for word in words if word in project.base.files]
        draft.top["editable"] = named or draft.top["editable"] or ["**"]
        draft.score |= {"command": command, "cases": name, **column_keys(outline, None)}
        draft.notes.append(f"Found cases in {name!r}.")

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

    def commands(self, cases: Sequence[Case]) -> list[str]:
        config = self.config
        inputs = [case.args for case in cases if len(str(case.args)) < _LONGEST_RECORDED]
        runs = [
            f"printf %s {shlex.quote(stdin)} | {{ {config.command.strip()} {shlex.join(words)}; }}"
            for *words, stdin in inputs[:: 1 + len(inputs) // _CASES_RECORDED]
        ]
        return [*filter(None, [config.build]), *(run for run in runs if "\0" not in run)]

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
