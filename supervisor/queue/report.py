"""What each cycle of a night came to, for the terminal and the dashboard alike."""

from dataclasses import dataclass, field

from sqlmodel import func, select

from corpus.text import count, some
from corpus.verdict import Verdict
from supervisor.durations import roughly, span
from supervisor.errors import EXPECTED, explain
from supervisor.queue.budget import spent_by
from supervisor.queue.entries import cycle_of, entries_of, options_of, unfinished_entries
from supervisor.queue.nights import night_status
from supervisor.queue.overlap import (
    Change,
    changes_of,
    current_candidate,
    needs_scoring,
    shared_files,
)
from supervisor.store.cycle_status import CycleStatus, cycle_status
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, Candidate, CycleRow
from supervisor.store.tables.queue import Night, QueueEntry

_DOUBTFUL = "Reject it, or revise it with a note."
_UNUSABLE = "Reject it, and queue the cycle again."
_ADVICE = {
    Verdict.IMPROVED: "Review it, and apply it.",
    Verdict.FIXED: "Read the change before you apply it, since no hidden case confirms it.",
    Verdict.MIXED: "Weigh what it gains against what speaks against it.",
    Verdict.OVERFIT: _DOUBTFUL,
    Verdict.UNCHANGED: _DOUBTFUL,
    Verdict.REGRESSED: _DOUBTFUL,
    Verdict.BROKEN: _UNUSABLE,
    Verdict.REJECTED: _UNUSABLE,
}
_DECIDED = {"applied": "You applied it.", "undone": "You undid it.", "rejected": "You rejected it."}


@dataclass
class Result:
    entry: QueueEntry
    status: str = "waiting"  # or running, paused, interrupted, failed, finished
    cycle: CycleRow | None = None
    candidate: Candidate | None = None
    line: str = ""  # the evidence, or why there is none
    advice: str = ""
    notes: list[str] = field(default_factory=list)
    attempts: int = 0
    tokens: int = 0
    overlaps: dict[int, list[str]] = field(default_factory=dict)  # files, by the other's entry
    is_outdated: bool = False  # its verdict is, and scoring it again will mend that
    is_blocked: bool = False  # it cannot be scored again
    can_pause: bool = False
    can_resume: bool = False  # apart from the night

    @property
    def task(self) -> str | None:
        return options_of(self.entry).task

    @property
    def word(self) -> str:
        """The verdict, or what stands in its place."""
        if self.candidate:
            return self.candidate.verdict
        return "no candidate" if self.status == "finished" else self.status

    @property
    def waits(self) -> bool:
        """For the person's decision."""
        return bool(self.candidate and self.candidate.state == "waiting")

    @property
    def is_worth_repeating(self) -> bool:
        is_usable = self.candidate and Verdict(self.candidate.verdict).can_apply
        return self.status in ("failed", "finished") and (self.is_blocked or not is_usable)

    @property
    def cost(self) -> str:
        entry, attempts = self.entry, count(self.attempts, "attempt")
        return f"{attempts}, {self.tokens:,} tokens, {roughly(entry.seconds)}{_dollars([entry])}"

    @property
    def flags(self) -> str:
        """What was asked for, beside the task, as on the command line."""
        options = options_of(self.entry)
        given = {
            "attempts": options.attempts,
            "for": options.seconds and span(options.seconds),
            "tokens": options.tokens,
            "model": options.model,
            "from": options.version,
            "seed": options.seed,
            "via": None if options.via == "direct" else options.via,
            "require": self.entry.require,
        }
        flags = [f"--{name} {value}" for name, value in given.items() if value is not None]
        flags += {True: ["--workers"], False: ["--no-workers"], None: []}[options.workers]
        return " ".join(flags + ["--replay"] * options.replay)


@dataclass(frozen=True)
class Report:
    night: Night
    status: str  # running, paused, interrupted or finished
    results: list[Result]

    @property
    def seconds(self) -> float:
        return sum(result.entry.seconds for result in self.results)

    @property
    def tokens(self) -> int:
        return sum(result.tokens for result in self.results)

    @property
    def headline(self) -> str:
        if not (ended := [result for result in self.results if result.entry.ended]):
            return "No cycle ran." if self.status == "finished" else "No cycle has ended yet."
        candidates = sum(bool(result.candidate) for result in ended)
        failed = sum(result.status == "failed" for result in ended)
        made = f"{count(len(ended), 'cycle')} left {count(candidates, 'candidate')}"
        return f"{made}, and {failed} failed." if failed else f"{made}."

    @property
    def cost(self) -> str:
        night, dollars = self.night, _dollars([result.entry for result in self.results])
        seconds = f" of {roughly(night.max_seconds)}" if night.max_seconds else ""
        tokens = f" of {night.max_tokens:,}" if night.max_tokens else ""
        return f"{roughly(self.seconds)}{seconds}, {self.tokens:,}{tokens} tokens{dollars}"


def report_on(home: Home, night: Night, *, overlaps: bool = True) -> Report:
    """Finding `overlaps` reads the candidates' archives and their sources."""
    status, changes = night_status(home, night), changes_of(home, night) if overlaps else []
    results = {entry.id: _result_of(home, entry, status) for entry in entries_of(home, night)}
    for change in changes:
        if (result := results[change.entry.id]).waits:
            others = [other for other in changes if change.shares_source(other)]
            # A running night's page refreshes itself, and should not read each source every time.
            if status != "running" or any(other.candidate.state != "waiting" for other in others):
                _check_source(home, result, change.candidate)
            _add_overlaps(home, result, change, others)
    return Report(home.get(Night, night.id), status, list(results.values()))


def waiting_results(home: Home) -> list[Result]:
    return [Result(entry) for entry in unfinished_entries(home) if not entry.night]


def _result_of(home: Home, entry: QueueEntry, night_status: str) -> Result:
    cycle, candidate = cycle_of(home, entry), current_candidate(home, entry)
    result = Result(entry, "finished", cycle, candidate, tokens=spent_by(home, [entry]).tokens)
    [result.attempts] = home.all(select(func.count()).where(Attempt.run == entry.cycle))
    if candidate:
        result.line, result.advice = candidate.headline, _advice_on(home, candidate)
        if entry.outcome:
            result.notes.append(f"Its cycle ran into trouble. {entry.outcome} {entry.remedy}")
    elif cycle and cycle.status == "finished":
        result.line, result.advice = cycle.outcome, cycle.remedy
    elif cycle and (own := _own_status(home, entry, cycle)):
        result.status, result.line, result.advice = own.word, own.line, own.remedy
        result.can_pause, result.can_resume = own.can_pause, own.can_resume
    elif entry.ended:
        result.status, result.line, result.advice = "failed", entry.outcome, entry.remedy
        if result.attempts:
            result.notes.append("Its attempts are kept, and its cycle's page can resume it.")
    elif night_status != "running":
        result.status, result.line = night_status, "It goes on when the queue does."
    elif entry.outcome:
        result.status, result.advice = "running", entry.remedy
        result.line = f"{entry.outcome} The queue waits, and tries again."
    else:
        result.status, result.line = "running", "Starting"
    _note_if_not_as_required(result)
    return result


def _own_status(home: Home, entry: QueueEntry, cycle: CycleRow) -> CycleStatus | None:
    """If the night's says too little: the cycle is at work, or was paused after its turn."""
    status = cycle_status(home, cycle)
    return status if status.has_owner or (entry.ended and cycle.held) else None


def _note_if_not_as_required(result: Result) -> None:
    wanted = (result.entry.require or "").replace(",", " ").split()
    if wanted and result.status == "finished" and result.word not in wanted:
        result.notes.append(f"You required the verdict {' or '.join(wanted)}.")


def _advice_on(home: Home, candidate: Candidate) -> str:
    if decided := _DECIDED.get(candidate.state):
        return decided
    if runs := evidence_of(newest_scoring(home, candidate.id)).runs_to_settle:
        return f"It is a close call. To settle it, press “Run {runs} times” on its page."
    return _ADVICE[Verdict(candidate.verdict)]


def _check_source(home: Home, result: Result, candidate: Candidate) -> None:
    try:
        if needs_scoring(home, candidate):
            result.is_outdated = True
            result.advice = "The target has changed, so it has to be scored again."
    except EXPECTED as error:
        result.is_blocked, result.advice = True, " ".join(explain(error))


def _add_overlaps(home: Home, result: Result, change: Change, others: list[Change]) -> None:
    shared = {other.entry.id: shared_files(home, change, other) for other in others}
    result.overlaps = {entry: files for entry, files in shared.items() if files}
    applied = [other.entry.id for other in others if other.candidate.state == "applied"]
    if words := _overlap_words({e: f for e, f in result.overlaps.items() if e in applied}):
        is_current = not (result.is_outdated or result.is_blocked)
        then = ", and this verdict is for the source with it" if is_current else ""
        result.notes.append(f"{words} You applied that{then}.")
    if words := _overlap_words({e: f for e, f in result.overlaps.items() if e not in applied}):
        result.notes.append(f"{words} Once one is applied, the rest are scored again.")


def _overlap_words(overlaps: dict[int, list[str]]) -> str:
    files, entries = some(sorted(set[str]().union(*overlaps.values()))), [*map(str, overlaps)]
    others = f"entries {some(entries)} do" if entries[1:] else f"entry {some(entries)} does"
    return f"It changes {files}, as {others}." if overlaps else ""


def _dollars(entries: list[QueueEntry]) -> str:
    priced = [entry.dollars for entry in entries if entry.dollars is not None]
    return f", ${sum(priced):,.2f}" if priced else ""
