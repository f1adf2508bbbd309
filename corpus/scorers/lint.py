"""The metric `lint`: the errors that ruff and mypy report, under the project's own settings."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from corpus.behaviour.source import FunctionNode
from corpus.checks import tampering
from corpus.checks.shared.changed_file import nodes_of, tree_of
from corpus.project.draft import Project
from corpus.scorer import AimWords, Batch, Reading
from corpus.scorers.metric import MetricConfig, MetricScorer
from corpus.scorers.shared.harness import cut
from corpus.scorers.shared.quantity import Unmeasurable
from corpus.scorers.shared.silencing import silencing_remarks, without_new_silencers
from corpus.scorers.shared.suite import undoing
from corpus.stats.measurement import Gauge
from corpus.text import count
from quarantine.paths import matches
from quarantine.snapshot import Snapshot
from sandbox.process import Job

_GAUGE = Gauge(name="number of lint and type errors", unit="", sign=-1, best=0)
_TASK = "Remove the errors that ruff and mypy report, without changing what the code does."
_SETTINGS = [
    *tampering.SETTINGS,
    *(f"**/{name}" for name in ("ruff.toml", ".ruff.toml", "mypy.ini", ".mypy.ini")),
]
# Both exit with 1 if they found errors. With PYTHONPATH, mypy takes the project for a library.
_COMMAND = (
    'ruff check --no-cache --no-fix --force-exclude --output-format concise "$@"; test $? -lt 2 && '
    '{ PYTHONPATH= mypy --cache-dir /dev/null --no-pretty --no-color-output "$@"; test $? -lt 2; }'
)
_ERROR = re.compile(r"(?m)^\S.*?\.pyi?:\d+:(?:\d+:)* (?!note: |warning: ).*")
_ESCAPES = ("Any", "cast", "no_type_check")
_SHOWN = 12_000  # characters


class LintConfig(MetricConfig):
    @property
    def tools(self) -> list[str]:
        return [*super().tools, "ruff", "mypy"]


@dataclass(frozen=True)
class LintScorer(MetricScorer):
    Config = LintConfig
    aims: ClassVar = {"lint": AimWords("Lint and type errors go", _TASK)}
    rank = 45

    @classmethod
    def serves(cls, keys: Mapping[str, Any]) -> bool:
        return super().serves(keys) and keys.get("metric") == "lint"

    @classmethod
    def guess(cls, project: Project) -> None:
        return None

    @property
    def gauge(self) -> Gauge:
        return _GAUGE

    @property
    def keeps_behaviour(self) -> bool:
        return True

    def measure(self, snapshot: Snapshot) -> float:
        """The same files always give the same errors, so each version is checked once."""
        if snapshot.hash not in self.printed:
            self.printed[snapshot.hash] = "\n".join(self._errors(snapshot))
        return len(self.printed[snapshot.hash].splitlines()) + self._new_escapes(snapshot)

    def remarks(self, snapshot: Snapshot) -> list[str]:
        escapes = count(more := self._new_escapes(snapshot), "place")
        words = f"It turns type checking off in {escapes}, by `Any`, `cast` or a dropped hint."
        return [
            *super().remarks(snapshot),
            *silencing_remarks(self.base, snapshot),
            *([f"{words} Each counts as an error."] if more else []),
        ]

    def _errors(self, snapshot: Snapshot) -> list[str]:
        # A new stub would be checked in place of its module.
        stubs = {p: None for p in snapshot.files if p.endswith(".pyi") and p not in self.base.files}
        judged = snapshot.changed({**undoing(snapshot, self.base, _SETTINGS), **stubs})
        if not (paths := self._paths(judged)):
            raise Unmeasurable("no editable file is Python")
        argv = ["sh", "-c", _COMMAND, "sh", *paths]
        files = without_new_silencers(self.base, judged).files
        result = self.sandbox.run(Job(argv, files, self.config.batch_timeout))
        if result.code != 0:
            raise Unmeasurable(f"ruff or mypy failed ({result.ending}): {result.tail(900).strip()}")
        return _ERROR.findall(result.stdout.decode(errors="replace"))

    def _paths(self, snapshot: Snapshot) -> list[str]:
        return [p for p in snapshot.files if p.endswith(".py") and matches(p, self.editable)]

    def _new_escapes(self, snapshot: Snapshot) -> int:
        paths = [path for path in snapshot.changes_from(self.base) if path.endswith(".py")]
        before, after = (
            sum(_escapes(tree_of(version.files.get(path))) for path in paths)
            for version in (self.base, snapshot)
        )
        return max(0, after - before)

    def _batch(self, value: float, snapshot: Snapshot) -> Batch:
        advice = (
            f"ruff and mypy report {count(round(value), 'error')}. Remove their causes: a comment "
            "that silences one is ignored, and a new `Any`, `cast` or missing type hint counts as "
            f"an error. This must keep passing: `{self.config.guard}`\n"
        )
        errors = cut(self.printed.get(snapshot.hash, ""), _SHOWN)
        return Batch([], reading=Reading(_GAUGE, value, advice + errors))


def _escapes(tree: ast.Module | None) -> int:
    """The places that a type checker passes over."""
    found = 0
    for node in nodes_of(tree) if tree else ():
        if isinstance(node, FunctionNode):
            given = (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)
            found += sum(not (one.annotation or one.arg in ("self", "cls")) for one in given)
            found += not node.returns
        found += getattr(node, "id", getattr(node, "attr", "")) in _ESCAPES
    return found
