"""The interface of every check: it looks at a change, and gives findings for the reviewer.

A check is a function named `check` in a file of its own. One in `checks/` gets a `ScoredChange`
when a candidate is scored, and its findings are stored. One in `checks/diff/` gets only the
`ChangedFile`s and gives hints, whenever the diff is shown, so it also reads older candidates.
docs/how-to/extending.md has an example.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from corpus.behaviour.report import Behaviour
from corpus.cases import Case
from corpus.guard import GuardRun
from corpus.scorer import Score, Scorer
from quarantine.diff import FileDiff, diff
from quarantine.snapshot import Snapshot

if TYPE_CHECKING:
    from corpus.verdict import Verdict

Kind = str
"""The word on a hint's badge."""


@dataclass(frozen=True)
class Hint:
    """A place in the diff that is worth a look."""

    kind: Kind
    text: str  # it follows the path: "imports `socket`"
    path: str
    line: int | None = None  # None for the whole file
    is_old: bool = False  # the line is the base's


class Finding(BaseModel):
    """Only people read it, so it may quote hidden cases. Each part may be left out."""

    title: str = ""  # a sentence that joins the verdict's reasons: in JSON, the terminal, the page
    text: str = ""  # more, for the page; the terminal has it too if there is a title
    rows: list[list[str]] = []  # a table below the text, its header first
    code: str = ""  # below that, shown as it is
    hints: list[Hint] = []  # listed above the diff, each with a link to its line
    hidden: list[str] = []  # phrases that a note to the model must not quote
    verdict: Literal["regressed", "mixed", "overfit"] | None = None  # in place of a better one
    limit: str = ""  # a short sentence that ends the headline, on what the verdict cannot say


@dataclass(frozen=True)
class ScoredChange:
    scorer: Scorer  # its `sandbox` can run either version; nothing may be run on the host
    base: Snapshot
    candidate: Snapshot
    cases: Sequence[Case]  # of both splits
    before: Score
    after: Score
    verdict: "Verdict"  # by the scores alone
    fixed: Sequence[Case] = ()  # visible cases that now pass
    copied: Sequence[Case] = ()  # those of them that now stand in the code
    guard: GuardRun = field(default_factory=GuardRun)
    behaviour: Behaviour | None = None  # None if no Python source changed, or nothing runs it

    @cached_property
    def files(self) -> Sequence[FileDiff]:
        """The changed ones. Each has its `path`, and its `added` lines by their numbers."""
        return diff(self.base, self.candidate)


Check = Callable[[ScoredChange], Iterable[Finding]]


def quote(text: str, longest: int = 80) -> str:
    text = text[: longest + 1].encode(errors="backslashreplace").decode()
    text = text.replace("`", "'").replace("\n", "\\n")
    return f"`{text[:longest]}{'…' * (len(text) > longest)}`"
