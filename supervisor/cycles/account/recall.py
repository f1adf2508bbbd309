"""Which earlier attempts the coder is told of, and in which words.

Only attempts and their summaries are read, never a candidate, so no verdict can get in.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlmodel import col, select

from supervisor.cycles import search
from supervisor.cycles.account.summary import KIND, Summary
from supervisor.cycles.plan import attempts_of
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, CycleRow, Event

_EARLIER_CYCLES = 3
_LONGEST_FLAW = 160
_ANOTHER_WAY = "The attempts have begun to repeat their results. Take another approach."
# After any of these has changed, a case that an attempt saw may be hidden, or its score is stale.
_SAME = ("target", "task", "briefing", "base", "config", "cases", "revealed")


@dataclass(frozen=True)
class Tried:
    cycle: CycleRow
    attempt: Attempt
    summary: Summary

    @property
    def result(self) -> str:
        if flaw := self.attempt.flaw:
            return " ".join(flaw.split())[:_LONGEST_FLAW].rstrip(".")
        if self.cycle.gauge:
            return f"the {self.cycle.gauge['name']} was {self.cycle.words(self.attempt)}"
        moved = f"{self.summary.fixed} fixed, {self.summary.broken} broken"
        return f"it passed {self.cycle.words(self.attempt)} ({moved})"


def summaries_of(home: Home, cycle_id: str, numbers: Collection[int]) -> dict[int | None, Summary]:
    """An attempt that changed nothing has none."""
    here = Event.run == cycle_id, col(Event.attempt).in_(numbers), Event.kind == KIND
    return {
        e.attempt: Summary.model_validate(e.details) for e in home.all(select(Event).where(*here))
    }


def recall(home: Home, cycle: CycleRow, attempts: Sequence[Attempt], most: int) -> list[Tried]:
    """Of one cycle: its best, then its newest that differ."""
    best = search.best(cycle, attempts)
    changed = [one for one in reversed(search.counted(attempts)) if one.snapshot != one.parent]
    distinct: dict[str, Attempt] = {}
    for attempt in [best, *changed] if best else changed:
        distinct.setdefault(attempt.snapshot, attempt)
    chosen = list(distinct.values())[:most]
    found = summaries_of(home, cycle.id, [attempt.number for attempt in chosen]) if chosen else {}
    return [Tried(cycle, one, found[one.number]) for one in chosen if one.number in found]


def of_earlier_cycles(home: Home, cycle: CycleRow) -> list[Tried]:
    """At the same task and on the same state, the newest cycle's first."""
    if cycle.goal or cycle.replay:  # a goal's task is not in its row
        return []
    same = [getattr(CycleRow, name) == getattr(cycle, name) for name in _SAME]
    query = select(CycleRow).where(*same, col(CycleRow.goal).is_(None))
    query = query.where(CycleRow.created < cycle.created).order_by(col(CycleRow.created).desc())
    most, tried = home.settings.recalled_attempts, list[Tried]()
    for earlier in home.all(query.limit(_EARLIER_CYCLES)):
        tried += recall(home, earlier, attempts_of(home, earlier.id), most - len(tried))
    return tried


def account(tried: Sequence[Tried], cycle: CycleRow, start: str, repeats: bool = False) -> str:
    """For the attempt of `cycle` that begins with the snapshot `start`.

    Every request pays for the account, so a change that is in its files already is not quoted,
    and with no other to tell of there is none.
    """
    in_order = sorted(tried, key=lambda one: (one.cycle.created, one.attempt.number))
    kept = {start}
    for one in reversed(in_order):
        kept |= {one.attempt.parent} if one.attempt.snapshot in kept else set()
    if all(one.attempt.snapshot in kept for one in tried) and not (tried and repeats):
        return ""
    lines = ["Earlier attempts at this task. Keep what helped, and do not repeat what did not:"]
    for one in in_order:
        name = (
            f"Attempt {one.attempt.number}" if one.cycle.id == cycle.id else "In an earlier cycle"
        )
        is_kept = one.attempt.snapshot in kept
        where = " Your files have its change." if is_kept else ""
        said = f' It said: "{one.summary.said}"' if one.summary.said else ""
        lines.append(f"* {name}: {one.result}.{where}{said}")
        lines += [] if is_kept else [f"    {line}" for line in one.summary.lines]
    return "\n".join([*lines, _ANOTHER_WAY] if repeats else lines)
