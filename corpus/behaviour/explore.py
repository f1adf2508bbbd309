"""Choose the calls to make: first the recorded ones, then variations of those that get furthest."""

import random
import time
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from corpus.behaviour.calls import Call, form_of, size
from corpus.behaviour.changes import Changes, Line
from corpus.behaviour.outcome import Composite, Described, Difference
from corpus.behaviour.runner import Pace
from corpus.behaviour.trial import Pair, Trial
from corpus.behaviour.vary import Varier

_BATCH_SECONDS = 0.4
_FIRST_BATCH, _LARGEST_BATCH = 60, 500
_FEWEST, _PATIENCE = 0.1, 3  # for that share of the calls, it takes so many times as long
_KEPT = 6  # calls for each move between two lines
_RENEWED = 0.1  # the chance that a later call, if it is not much longer, takes the place of one


@dataclass
class Explorer:
    trial: Trial
    varier: Varier
    changes: Changes
    chance: random.Random

    compared: int = 0
    reached: set[tuple[bool, Line]] = field(default_factory=set)
    kinds: Counter[Hashable] = field(default_factory=Counter)  # of difference, with their counts
    smallest: dict[Hashable, dict[Hashable, Call]] = field(default_factory=dict)  # by kind and form
    _tried: set[Call] = field(default_factory=set)
    _starts: list[Call] = field(default_factory=list)  # given, and ran a changed function
    _by_move: dict[Hashable, list[Call]] = field(default_factory=lambda: defaultdict(list))
    _moves: list[Hashable] = field(default_factory=list)
    _moves_to_changes: list[Hashable] = field(default_factory=list)

    def explore(self, calls: Iterable[Call], most: int, seconds: float) -> None:
        """`calls` fill a third of each batch. The clock starts when the first one is done."""
        given, batch_size = deque(dict.fromkeys(calls)), _FIRST_BATCH
        fallback, made, spent = list(given), 0, 0.0
        while made < most and spent < seconds * (_PATIENCE if made < most * _FEWEST else 1):
            batch_size, began = min(batch_size, most - made), time.monotonic()
            share = (batch_size + 2) // 3 if self._starts else batch_size
            taken = [given.popleft() for _ in range(min(share, len(given)))]
            batch = [*taken, *self._variations(batch_size - len(taken), fallback if made else [])]
            if not (pairs := self.trial.run(batch, Pace(2 * _BATCH_SECONDS))):
                return
            given.extendleft(reversed(taken[len(pairs) :]))
            self._note(pairs, set(taken))
            if made:
                spent += time.monotonic() - began
                fitting = len(pairs) * _BATCH_SECONDS / (time.monotonic() - began)
                batch_size = max(10, min(_LARGEST_BATCH, round(fitting)))
            made += len(pairs)

    def kind_of(self, pair: Pair, difference: Difference) -> Hashable:
        """Differences of one kind probably have one cause."""
        last = difference.levels[-1]
        return difference.place[:2], _shape(last.before), _shape(last.after), self._lines(pair)

    def _lines(self, pair: Pair) -> frozenset[tuple[bool, Line]]:
        old = self.changes.before.reached(pair.before.summary.moves)
        new = self.changes.after.reached(pair.after.summary.moves)
        return frozenset([*((False, line) for line in old), *((True, line) for line in new)])

    def _variations(self, number: int, fallback: list[Call]) -> list[Call]:
        found: list[Call] = []
        pick = self.chance.choice
        for _ in range(3 * number if self._starts or fallback else 0):
            moves = pick([self._moves_to_changes, self._moves_to_changes, self._moves, [], []])
            calls = self._by_move[pick(moves)] if moves else self._starts or fallback
            start = min(pick(calls), pick(calls), key=len)
            if len(found) < number and (call := self.varier.varied(start)) not in self._tried:
                self._tried.add(call)
                found.append(call)
            if len(found) == number:
                break
        return found

    def _note(self, pairs: list[Pair], given: set[Call]) -> None:
        self._tried |= given
        for pair in pairs:
            if pair.call in given and (pair.before.summary.moves or pair.after.summary.moves):
                self._starts += (
                    [pair.call]
                    * (1 + 3 * bool(self._lines(pair)))
                    * (1 + 7 * any(map(self.varier.is_direct, pair.call)))
                )
            self.compared += pair.steps >= len(pair.call)
            if pair.steps >= len(pair.call):
                self.reached |= self._lines(pair)
                self._note_moves(pair)
        suspects = [pair for pair in pairs if self.trial.difference(pair)]
        new = [
            p
            for p in suspects
            if (d := self.trial.difference(p)) and self.kind_of(p, d) not in self.kinds
        ]
        self.trial.learn_what_is_unsteady(new, Pace(_BATCH_SECONDS))
        for pair in suspects:
            if difference := self.trial.difference(pair):
                kind, call = self.kind_of(pair, difference), pair.call[: difference.statement + 1]
                self.kinds[kind] += 1
                forms, form = self.smallest.setdefault(kind, {}), form_of(call)
                forms[form] = min(forms.get(form, call), call, key=size)

    def _note_moves(self, pair: Pair) -> None:
        sides = (self.changes.before, pair.before), (self.changes.after, pair.after)
        is_direct = any(map(self.varier.is_direct, pair.call))
        for number, (side, outcome) in enumerate(sides):
            for move in outcome.summary.moves:
                if not (calls := self._by_move[key := (number, move, is_direct)]):
                    self._moves.append(key)
                    is_near = side.reached([move, (move[0], 0, move[1])])  # to it, or from it
                    self._moves_to_changes += [key] * bool(is_near)
                if len(calls) < _KEPT:
                    calls.append(pair.call)
                elif self.chance.random() < _RENEWED:
                    place = self.chance.randrange(_KEPT)
                    calls[place] = min(pair.call, calls[place], key=lambda one: size(one) // 100)


def _shape(value: Described) -> str:
    if isinstance(value, Composite):
        return value.kind
    text = str(value)
    if text.startswith("raising ") or text in ("None", "True", "False"):
        return text
    return "text" if text[-1:] in "'\"" else "value"
