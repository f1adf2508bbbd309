"""The signs of a stall and the ladder of responses, from a goal's loops alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise

WINDOW = 5
_LEAST_SHARE = 0.05  # of the starting distance
_FAILURES = 3
_LOOPS_A_RUNG = 3


class Rung(IntEnum):
    NONE = 0
    APPROACH = 1
    STRATEGY = 2
    DECOMPOSITION = 3
    STOP = 4

    def __str__(self) -> str:
        return (
            "no stall",
            "another approach",
            "another strategy",
            "one small piece at a time",
            "stop and ask",
        )[self]


Move = tuple[float | None, float | None]
"""A dimension's distance before a loop, and in a fresh observation after it. None is unknown."""


@dataclass(frozen=True)
class LoopResult:
    moves: Mapping[str, Move]  # of the dimensions that the loop worked on or was due to observe
    failed: bool | None = None  # None when no task ended in it
    overran: bool = False
    on_pace: bool = False  # for its deadline, however small one loop's step is
    aside: bool = False  # an observation while other work is to be done, so no response failed


@dataclass(frozen=True)
class Ladder:
    rung: Rung = Rung.NONE
    loops_on_it: int = 0
    signs: tuple[str, ...] = ()
    stalled: frozenset[str] = frozenset()  # dimensions


def climb(results: Sequence[LoopResult]) -> Ladder:
    ladder, failures = Ladder(), 0
    tracks: dict[str, _Track] = {}
    for result in results:
        gains = [tracks.setdefault(name, _Track()).add(move) for name, move in result.moves.items()]
        if result.failed is not None:
            failures = failures + 1 if result.failed else 0
        stalled = frozenset(name for name, track in tracks.items() if track.has_stalled)
        if any(gains) or result.on_pace:
            ladder, failures = Ladder(stalled=stalled), 0
        elif result.aside:
            ladder = replace(ladder, stalled=stalled)
        else:
            signs = tuple(_signs(result, tracks, failures))
            ladder = replace(ladder, signs=signs or ladder.signs, stalled=stalled)
            ladder = _step(ladder, bool(signs))
    return ladder


def _signs(result: LoopResult, tracks: Mapping[str, "_Track"], failures: int) -> Iterator[str]:
    for name in result.moves:
        if tracks[name].has_stalled:
            yield f"{name} moved less than 5% of its distance in five loops"
    if result.overran:
        yield "a task took twice its estimate"
    if failures >= _FAILURES:
        yield "three tasks failed in a row"
    if min((track.quiet for track in tracks.values() if track.is_unmet), default=0) >= WINDOW:
        yield "no dimension moved in five loops"


def _step(ladder: Ladder, has_signs: bool) -> Ladder:
    is_due = ladder.loops_on_it + 1 >= _LOOPS_A_RUNG if ladder.rung else has_signs
    if is_due and ladder.rung < Rung.STOP:
        return replace(ladder, rung=Rung(ladder.rung + 1), loops_on_it=0)
    return replace(ladder, loops_on_it=ladder.loops_on_it + 1)


class _Track:
    """One dimension's distances. Progress is measured from its best, so a wobble is none."""

    def __init__(self) -> None:
        self._known: list[float] = []
        self._step = self._mark = 0.0
        self._idle = 0  # loops since real progress
        self.quiet = 0  # loops since it moved at all
        self.is_unmet = True

    @property
    def has_stalled(self) -> bool:
        return self.is_unmet and self._idle >= WINDOW

    def add(self, move: Move) -> bool:
        """Whether this was real progress."""
        before, after = move
        if not self._step and (start := before or after):
            self._known, self._step, self._mark = [start], start * _LEAST_SHARE, start
        gained = after is not None and self._gains(before, after)
        self._idle = 0 if gained or after == 0 else self._idle + 1
        self.quiet = self.quiet + 1 if after in (before, None) else 0
        self.is_unmet = after != 0
        return gained

    def _gains(self, before: float | None, after: float) -> bool:
        self._known.append(after)
        recent, least = self._known[-WINDOW - 1 :], self._step * (1 - 1e-9)
        # After a setback, a steady climb counts although it is still below the best.
        is_steady = len(recent) > WINDOW and all(new < old for old, new in pairwise(recent))
        is_best = after < self._mark and (after == 0 or self._mark - after >= least)
        if is_best:
            self._mark = after
        return is_best or (is_steady and recent[0] - after >= least)
