"""The `function` scorer: inputs go into a container, and outputs are compared out here."""

import ast
import builtins
import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import Any, ClassVar

from pydantic import field_validator

from corpus.casefiles import coerce
from corpus.casefiles.columns import Columns
from corpus.casefiles.compare import agrees
from corpus.casefiles.guessing import Function, column_keys, functions_for
from corpus.casefiles.signature import definition_of, signature_of
from corpus.casefiles.values import Kinds, kinds_in, to_wire
from corpus.cases import Case, Corpus
from corpus.checks.hedging import HEDGE, REFUSAL
from corpus.errors import CorpusError, naming_lines_of
from corpus.project.draft import Draft, Project
from corpus.scorer import AimWords, Batch, Observation, Prepared, Traits
from corpus.scorers.shared.calls import CallScorer, ids_of
from corpus.scorers.shared.harness import Replies, cut, run_harness, show
from corpus.target import FILE_KEYS, ScoreConfig, required
from quarantine.paths import matches
from quarantine.snapshot import Snapshot

_RESULTS_STUDIED = 2000
_CASES_RECORDED, _LONGEST_RECORDED = 100, 800  # together they fit on a command line
_CALLING = """import contextlib, datetime, importlib
from decimal import Decimal
from math import inf, nan
module, loop = importlib.import_module("{0}"), None
for args in [{2}]:
    with contextlib.suppress(Exception):
        if hasattr(result := module.{1}(*args), "__await__"):
            loop = loop or importlib.import_module("asyncio").new_event_loop()
            loop.run_until_complete(result)"""


class FunctionConfig(ScoreConfig):
    takes = FILE_KEYS | {"entry", "types", "markers", "date_format", "decimal"}

    @field_validator("entry")
    @classmethod
    def _names_a_function(cls, entry: str) -> str:
        module, _, function = required(entry).partition(":")
        names = [*module.split("."), *function.split(".")]
        if module.endswith(".py") or not all(name.isidentifier() for name in names):
            raise ValueError("should be module:function, the module without .py")
        return entry


class FunctionScorer(CallScorer):
    kind = "function"
    Config = FunctionConfig
    traits = Traits(one_function=True)
    aims: ClassVar = {
        "function": AimWords("A function gets its cases right", "", "there is a file of cases")
    }
    rank = 10

    @classmethod
    def guess(cls, project: Project) -> str | None:
        return "function" if project.cases and not project.options.command else None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        name, outline = project.needed_cases()
        base, entry = project.base, project.options.entry
        if entry:
            found = definition_of(entry, base)
            fitting = [Function(entry, *found, signature_of(entry, base))] if found else []
        elif not (fitting := functions_for(outline, name, base)):
            columns = ", ".join(outline.header)
            raise CorpusError(
                f"No function in the project fits the columns of {name} ({columns}).",
                "Name it with --entry module:function, or name a program with --command.",
            )
        function, entry = next(iter(fitting), None), entry or fitting[0].entry
        said = (function and ast.get_docstring(function.node)) or ""
        task = f"Make {entry.partition(':')[2]} right for any input like those in the cases. {said}"
        draft.top["task"] = project.options.task or " ".join(task.split())[:1500]
        if function:
            globs = [glob for glob in draft.top["editable"] if matches(function.path, [glob])]
            draft.top["editable"] = globs or [function.path]
        draft.score |= {"entry": entry, "cases": name, **column_keys(outline, function)}
        draft.notes.append(f"Found cases in {name!r}, and took them to be for {entry}.")
        if others := ", ".join(other.entry for other in fitting[1:6]):
            draft.notes.append(f"They would also fit {others}; `entry` chooses.")

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        """Type the expected values after what today's source returns on the visible cases."""
        replies = self._call(base, corpus.visible)
        declared = Columns(self.config, signature_of(self.config.entry, base)).declared
        seen = _kinds(replies.lines)

        def typed(case: Case) -> Case:
            expected = coerce.result(case.expected, declared, seen, case.line)
            return case if expected is case.expected else replace(case, expected=expected)

        with naming_lines_of(corpus.name):
            corpus = replace(corpus, cases=[typed(case) for case in corpus.cases])
        visible = self._batch(corpus.visible, replies)
        scorer = replace(self, base=base, of_base={ids_of(corpus.visible): visible})
        return Prepared(scorer, corpus, visible)

    def _run(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        return self._batch(cases, self._call(snapshot, cases))

    def commands(self, cases: Sequence[Case]) -> list[str]:
        module, _, name = self.config.entry.partition(":")
        inputs = [text for case in cases if len(text := repr(case.args)) < _LONGEST_RECORDED]
        spread = inputs[:: 1 + len(inputs) // _CASES_RECORDED]
        return [shlex.join(["python3", "-c", _CALLING.format(module, name, ", ".join(spread))])]

    def question(self, case: Case) -> str:
        return f"{self.config.entry.partition(':')[2]}({', '.join(map(show, case.args))})"

    def answer(self, case: Case) -> str:
        return f"raise {case.raises}" if case.raises else f"return {show(case.expected)}"

    def _call(self, snapshot: Snapshot, cases: Sequence[Case]) -> Replies:
        if not cases:
            return Replies([], None)
        config, inputs = self.config, [to_wire(case.args) for case in cases]
        return run_harness(
            "function",
            {"entry": config.entry, "timeout": config.case_timeout, "inputs": inputs},
            snapshot,
            self.sandbox,
            seconds=config.batch_timeout,
            subject=config.entry,
            wanted=len(cases),
        )

    def _batch(self, cases: Sequence[Case], replies: Replies) -> Batch:
        if replies.broken:
            return Batch.unrun(cases, replies.broken)
        asked = {case.raises.rpartition(".")[2] for case in cases if case.raises}
        pairs = zip(cases, replies.lines, strict=True)
        return Batch([self._judge(case, reply, asked) for case, reply in pairs])

    def _judge(self, case: Case, reply: Any, asked: Collection[str]) -> Observation:
        match reply:
            case ["returned", value]:
                passed = not case.raises and agrees(case.expected, value, self.config.compare)
                outcome = f"returned {show(value)}"
                return Observation(case, float(passed), outcome, gist=outcome)
            case ["raised", [str(kind), *ancestors], str(message)]:
                passed = (case.raises or "").rpartition(".")[2] in filter(None, (kind, *ancestors))
                kinds = [name for name in asked if name in (kind, *ancestors)]
                gist = HEDGE if _are_unrelated(kinds) else REFUSAL
                return Observation(case, float(passed), cut(f"raised {kind}: {message}"), gist=gist)
            case ["failed", str(words)]:
                return Observation(case, 0, cut(words))
        return Observation(case, 0, "gave a result that cannot be read")


def _are_unrelated(names: Iterable[str]) -> bool:
    """Only of the built-in exceptions does the host know which derives from which."""
    kinds = [kind for name in names if isinstance(kind := getattr(builtins, name, None), type)]
    return any(not issubclass(a, b) and not issubclass(b, a) for a, b in combinations(kinds, 2))


def _kinds(replies: Iterable[Any]) -> Kinds:
    found: dict[str, frozenset[str]] = {}
    results = (r[1] for r in replies if isinstance(r, list) and len(r) > 1 and r[0] == "returned")
    for place, kind in {pair for r in islice(results, _RESULTS_STUDIED) for pair in kinds_in(r)}:
        found[place] = found.get(place, frozenset()) | {kind}
    return found
