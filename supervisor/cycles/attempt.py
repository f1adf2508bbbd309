"""One attempt: a snapshot and a seed go in, and a snapshot comes out."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from corpus.guard import is_of_the_guard
from corpus.scorer import NOT_RUN, Batch
from corpus.stats.comparison import Comparison
from quarantine.snapshot import Snapshot
from supervisor.cycles.account.summary import Summary
from supervisor.cycles.blend import blends
from supervisor.roles.coder import CODER
from supervisor.roles.run import run_role
from supervisor.store.events import storable
from supervisor.targets.evaluator import VisibleEvaluator
from supervisor.targets.scorers.model import scoring_tokens
from zencode.model import Reply
from zencode.session import AgentSetup, Ending, Style, Transcript

EMPTY = "the model's reply was empty"
CUT_OFF = "the model's reply was cut off"
ALL_THINKING = "the model's reply was cut off before any answer"
NO_CHANGE = "no change"
ANSWERED = "the agent answered. "
CHANGES_BEHAVIOUR = "it changes behaviour"
NOT_COUNTED = "not counted: "  # towards the number of attempts; its tokens and seconds are
CUT_SHORT = f"{NOT_COUNTED}it was cut short"
UNSCORED = f"{CUT_SHORT} before its change was scored"

# Capable models gain most from two repairs. Small ones do better with a fresh sample.
_REPAIRS = {"tools": 2, "fence": 0, "rewrite": 0}
_FAILURES_SHOWN = {"tools": 10, "fence": 1}
_BLENDS_TRIED = 3
_ANSWER = re.compile(r"(?ms)^\W*(NO CHANGE|QUESTION)\b.*")
_LONGEST_ANSWER = 2000
_DIFFERENCES_SHOWN = 3


@dataclass(frozen=True)
class ScoredSnapshot:
    snapshot: Snapshot
    batch: Batch
    flaw: str | None

    @property
    def passing(self) -> int:
        """A bit for each visible case."""
        return int("0" + "".join("01"[one.passed] for one in self.batch.observations), 2)


@dataclass(frozen=True)
class AttemptOutcome:
    work: ScoredSnapshot
    tokens: int
    shipped: bool = False


@dataclass(frozen=True)
class AttemptInput:
    task: str
    start: Snapshot
    setup: AgentSetup
    style: Style
    seed: int
    rivals: Sequence[Snapshot] = ()  # earlier attempts that its result may be blended with
    keep_draft: Callable[[Snapshot], None] = lambda _: None  # in case it is cut short
    account: str = ""  # of earlier attempts


def attempt(
    given: AttemptInput, evaluator: VisibleEvaluator, transcript: Transcript
) -> AttemptOutcome:
    start, style, chance = given.start, given.style, random.Random(given.seed)
    tries: list[ScoredSnapshot] = []
    evaluator.trim([start, *given.rivals])
    first = evaluator.observe(start)

    def keep_draft(latest: Snapshot) -> None:
        gains = [work for work in tries if _rank(work) > (True, first.score)]
        given.keep_draft(max(gains, key=_rank).snapshot if gains else latest)

    def repair(snapshot: Snapshot, ending: Ending) -> str | None:
        evaluator.screen(snapshot, start)
        tries.append(work := measure(snapshot, evaluator))
        for example in evaluator.differences(snapshot) if work.flaw == CHANGES_BEHAVIOUR else ():
            transcript.record("difference", f"{example}.", statements=example.statements)
        gained = work.batch.score > first.score
        is_open_ended = work.batch.reading or evaluator.scorer.noisy
        solved = not work.flaw and (gained if is_open_ended else not work.batch.failures)
        if solved or ending != Ending.DONE or len(tries) > _REPAIRS[style]:
            return None
        dropped = f"{work.batch.dropped.capitalize()}. " if work.batch.dropped else ""
        return f"Not there yet. {dropped}{describe_failures(snapshot, evaluator, style, chance)}"

    failures = describe_failures(start, evaluator, style, chance)
    account = given.account and f"\n\n{given.account}"
    result = run_role(
        CODER,
        {"task": {"task": given.task}, "visible cases": {"failures": failures, "account": account}},
        given.setup,
        evaluator,
        transcript,
        start=start,
        style=style,
        seed=given.seed,
        follow_up=repair,
        at_end=keep_draft,
    )
    why = _why_unchanged(result.ending, result.replies)
    best = max(tries, key=_rank, default=ScoredSnapshot(start, first, why))
    work = _blended(best, given.rivals, evaluator, transcript)
    if work.snapshot != start:
        last = [reply.text for reply in result.replies[-1:] if not (reply.calls or reply.cut_off)]
        said = "".join(last) if work.snapshot == result.snapshot else ""
        Summary.of(start, work.snapshot, said, evaluator).record(transcript)
    return AttemptOutcome(work, result.tokens + scoring_tokens(evaluator.scorer, transcript))


def _rank(work: ScoredSnapshot) -> tuple[bool, float]:
    return not work.flaw, work.batch.score


def _blended(
    work: ScoredSnapshot,
    rivals: Sequence[Snapshot],
    evaluator: VisibleEvaluator,
    transcript: Transcript,
) -> ScoredSnapshot:
    """A blend with an earlier attempt that passes other cases, if one beats both; else `work`."""
    if work.flaw or not work.passing or evaluator.scorer.costly:
        return work
    others = (measure(rival, evaluator) for rival in rivals)
    pairs = (
        sorted((other, work), key=_rank, reverse=True)
        for other in others
        if work.passing & ~other.passing and other.passing & ~work.passing
    )
    found = (
        (blend, host)
        for host, donor in pairs
        for blend in blends(evaluator.base, host.snapshot, donor.snapshot)
    )
    for blend, host in islice(found, _BLENDS_TRIED):
        if (
            evaluator.observe(blend).score > host.batch.score
            and not (new := measure(blend, evaluator)).flaw
        ):
            words = f"Blended with an earlier attempt, it passes {new.batch.passed} cases"
            transcript.record("blend", f"{words} instead of {work.batch.passed}.")
            return new
    return work


def measure(snapshot: Snapshot, evaluator: VisibleEvaluator) -> ScoredSnapshot:
    batch = evaluator.observe(snapshot)
    flaw = batch.broken or batch.dropped
    if not flaw and Comparison.between(evaluator.observe(evaluator.base), batch).pinned_broken:
        flaw = "it breaks a pinned case"
    if not flaw and (failure := evaluator.guard_failure(snapshot)):
        flaw = "it fails the guard" if is_of_the_guard(failure) else "it fails a check"
    if not flaw and evaluator.differences(snapshot):
        flaw = CHANGES_BEHAVIOUR
    return ScoredSnapshot(snapshot, batch, flaw)


def describe_failures(
    snapshot: Snapshot, evaluator: VisibleEvaluator, style: Style, chance: random.Random
) -> str:
    """What is wrong with `snapshot`: a different few of its visible failures each time."""
    batch = evaluator.observe(snapshot)
    if batch.broken:
        return f"The code cannot be scored: {batch.broken}"
    if failure := evaluator.guard_failure(snapshot):
        is_guard = is_of_the_guard(failure)
        return f"This must keep passing: the guard {failure}" if is_guard else failure
    if examples := evaluator.differences(snapshot):
        lines = (f"- {example}" for example in examples[:_DIFFERENCES_SHOWN])
        return "\n".join(["The code must do what it did before, but:", *lines])
    failures = [one for one in batch.failures if not (batch.dropped and one.outcome == NOT_RUN)]
    if failures := chance.sample(failures, len(failures)):
        failures.sort(key=lambda failure: not failure.case.pinned)
        if evaluator.is_in_words:
            if not failures[0].case.pinned:
                return " ".join(one.outcome for one in batch.failures)
            failures = [one for one in failures if one.case.pinned]
        if style == "rewrite":  # the code that got it wrong is not shown
            case = failures[0].case
            return f"- {evaluator.scorer.question(case)} should {evaluator.scorer.answer(case)}"
        return evaluator.scorer.describe(failures, _FAILURES_SHOWN[style])
    if batch.dropped:
        return "The cases that were run pass, as they did before."
    return batch.reading.advice if batch.reading else "Every visible case passes."


def _why_unchanged(ending: Ending, replies: Sequence[Reply]) -> str:
    if ending != Ending.DONE or not replies:
        return str(ending)
    if replies[-1].cut_off:
        return ALL_THINKING if replies[-1].is_all_thinking else CUT_OFF
    if answer := _ANSWER.search(replies[-1].text):
        return storable(f"{ANSWERED}{answer[0].replace('*', '').strip()[:_LONGEST_ANSWER]}")
    return NO_CHANGE if any(reply.text or reply.calls for reply in replies) else EMPTY
