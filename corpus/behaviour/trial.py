"""Put calls to both versions, and tell a difference from an accident or from chance."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from corpus.behaviour.calls import Call, callee
from corpus.behaviour.outcome import Difference, Outcome, differences
from corpus.behaviour.runner import Pace, Runner
from corpus.parallel import side_by_side

_OF_WRONG_TYPES = ("TypeError", "AttributeError", "NameError")
_SLOWER = 50  # times; a candidate that takes so much longer does not finish
_AGAIN = 40  # calls of a batch that are made on the second base
_CONFIRMATIONS = 3


class Pair(NamedTuple):
    call: Call
    before: Outcome
    after: Outcome
    steps: int  # that are compared: those before the base's first accident


@dataclass
class Trial:
    base: Runner
    second_base: Runner  # with another hash seed, so that its sets have another order
    candidate: Runner
    recorded: Collection[Call]
    expected: Collection[tuple[str, str]]  # the callees and exceptions that the tests provoke
    unsteady: set[tuple[str, ...]] = field(
        default_factory=set
    )  # where the base differs from itself
    _seeds: Iterator[int] = field(default_factory=count)

    def run(self, calls: Sequence[Call], pace: Pace) -> list[Pair]:
        """The first of them, as far as the time goes."""
        seed, runners = next(self._seeds), (self.base, self.candidate)
        olds, news = side_by_side(*(partial(one.run, calls, pace, seed) for one in runners))
        return [
            Pair(call, old, new, self._steps(call, old, new, pace))
            for call, old, new in zip(calls, olds, news, strict=False)
        ]

    def difference(self, pair: Pair) -> Difference | None:
        found = differences(*pair)
        return next((one for one in found if not self._is_unsteady(one.place)), None)

    def learn_what_is_unsteady(self, pairs: Sequence[Pair], pace: Pace) -> None:
        pairs = pairs[:_AGAIN]
        again = self.second_base.run([pair.call for pair in pairs], pace, next(self._seeds))
        if pace.alone:  # else what the other calls left behind would pass for chance
            self._compare_bases(pairs, again)
        elif doubted := [
            p.call for p, o in zip(pairs, again, strict=False) if p.before.data != o.data
        ]:
            alone = Pace(pace.seconds, pace.each, alone=True)
            self.learn_what_is_unsteady(self.run(doubted, alone), alone)

    def confirmed(self, calls: Sequence[Call], pace: Pace) -> list[Pair]:
        """Those that differ every time, each in a fresh process, while the base stays the same."""
        firsts = pairs = [pair for pair in self.run(calls, pace) if self.difference(pair)]
        for _ in range(_CONFIRMATIONS - 1):
            self.learn_what_is_unsteady(pairs, pace)
            lost = [pair for pair in pairs if pair.after.summary.lost]  # each takes seconds
            again = self.run([pair.call for pair in pairs if pair not in lost], pace)
            by_call = {pair.call: pair for pair in firsts}
            self._compare_bases([by_call[p.call] for p in again], [p.before for p in again])
            pairs = [pair for pair in (*again, *lost) if self.difference(pair)]
        return pairs

    def _compare_bases(self, pairs: Sequence[Pair], outcomes: Sequence[Outcome]) -> None:
        for pair, outcome in zip(pairs, outcomes, strict=False):
            if not outcome.summary.lost:
                found = differences(pair.call, pair.before, outcome, pair.steps)
                self.unsteady |= {one.place for one in found}

    def _is_unsteady(self, place: tuple[str, ...]) -> bool:
        return any(place[:length] in self.unsteady for length in range(2, len(place) + 1))

    def _steps(self, call: Call, before: Outcome, after: Outcome, pace: Pace) -> int:
        summary = before.summary
        if summary.lost or (
            after.summary.lost and pace.alone and summary.seconds * _SLOWER > pace.each
        ):
            return 0
        for number, name, is_explicit in summary.errors:
            is_expected = 0 <= number < len(call) and (callee(call[number]), name) in self.expected
            is_sensible = name not in _OF_WRONG_TYPES or call in self.recorded
            if not (is_explicit or (is_expected and is_sensible)):
                return number
        return len(call) + 1
