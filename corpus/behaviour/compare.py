"""Compare what a candidate does with what the base does: record, vary, compare, shrink."""

import random
import shlex
import threading
import time
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, zip_longest
from typing import TypeVar

from corpus.behaviour.calls import Call, callee, form_of, shown, size
from corpus.behaviour.changes import Changes
from corpus.behaviour.explore import Explorer
from corpus.behaviour.recording import Recording, call_of, record
from corpus.behaviour.report import CALLS, Behaviour, Example
from corpus.behaviour.runner import Pace, Runner
from corpus.behaviour.shrink import smaller
from corpus.behaviour.trial import Pair, Trial
from corpus.behaviour.vary import Varier
from corpus.cases import Case
from corpus.parallel import side_by_side
from corpus.project.layout import module_of, program_files, test_code
from corpus.scorer import Scorer
from corpus.scorers.shared.harness import cut
from quarantine.snapshot import Snapshot

_T = TypeVar("_T")

_EXAMPLES = 8
_CONFIRMED = 16
_SHRINK_SECONDS, _SHRINK_TRIES = 1.0, 40
_ESSENTIALS = 1000
_KNOWN = 100
_MOVED = 100
_UNRELATED = 100  # recorded calls that were not seen to reach the change
_CAREFUL = Pace(seconds=5, each=2, alone=True)
_DOCTESTS = """import doctest, importlib, sys
for name in sys.argv[1:]:
    doctest.testmod(importlib.import_module(name))"""


@dataclass
class BehaviourCheck:
    """For one base. It knows only the visible cases, so the search may see all that it finds."""

    base: Snapshot
    cases: Sequence[Case]
    most_calls: int = CALLS
    calls_a_second: float = 1000  # slower calls get only the time that so many would take
    _recordings: dict[Hashable, Recording] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def commands(self, scorer: Scorer) -> list[str]:
        """What is run to record calls. Without any, nothing is compared."""
        found = [*scorer.commands(self.cases), *filter(None, [scorer.config.guard])]
        return found if self.most_calls else []

    def recording(self, scorer: Scorer, candidate: Snapshot) -> Recording:
        """Also of the examples in the changed files' docstrings, which a suite may not run."""
        base, changed = self.base, candidate.changes_from(self.base)
        paths = [path for path in program_files(base) if path in changed]
        if not (paths and self.commands(scorer)):
            return Recording()
        modules = [module_of(path) for path in paths if b">>> " in base.files[path].data]
        doctests = [shlex.join(["python3", "-c", _DOCTESTS, *modules])] if modules else []
        wanted = tuple(self.commands(scorer)), tuple(doctests)
        with self._lock:
            missing = [one for one in wanted if one not in self._recordings]
            run = partial(record, base=self.base, config=scorer.config, sandbox=scorer.sandbox)
            recordings = side_by_side(*(partial(run, commands) for commands in missing))
            self._recordings |= zip(missing, recordings, strict=True)
        return self._recordings[wanted[0]] + self._recordings[wanted[1]]

    def compare(
        self, scorer: Scorer, candidate: Snapshot, seed: int, known: Iterable[Call] = ()
    ) -> Behaviour | None:
        """None if no Python source has changed. `known` calls have shown a difference before."""
        base, chance = self.base, random.Random(seed)
        if not (self.commands(scorer) and (changes := Changes(base, candidate)).paths):
            return None
        recording = self.recording(scorer, candidate)
        varier = Varier(recording, changes, base, chance)
        recorded, known = _recorded_calls(recording, changes, varier, chance), list(known)[:_KNOWN]
        essentials = dict.fromkeys(
            one for call in recorded[:_ESSENTIALS] for one in varier.essentials(call)
        )
        invented = list(varier.invented())
        moved = islice(varier.with_moved_constants([*invented, *essentials, *recorded]), _MOVED)
        if not (calls := [*known, *_in_turns(recorded, essentials, invented, moved)]):
            return Behaviour(lines_changed=changes.line_count)
        # A call may use a helper from the tests, which must be the same on both sides.
        candidate = candidate.changed({path: base.files[path] for path in test_code(base)})
        with ExitStack() as stack:
            versions = (
                (base, changes.before, 0),
                (base, changes.before, 1),
                (candidate, changes.after, 0),
            )
            first, second, third = (
                stack.enter_context(closing(Runner(scorer.sandbox, v, side, recording.roots, n)))
                for v, side, n in versions
            )
            expected = {(callee(s.statement), s.raised) for s in recording.steps if s.raised}
            trial = Trial(first, second, third, set(recorded), expected)
            explorer = Explorer(trial, varier, changes, chance)
            explorer.explore(calls, self.most_calls, self.most_calls / self.calls_a_second)
            return _conclude(explorer, known)


def _recorded_calls(
    recording: Recording, changes: Changes, varier: Varier, chance: random.Random
) -> list[Call]:
    """Those that reach a change come first, and the public functions take turns."""
    kept = {(one.path, one.lines[0]) for one in changes.kept}
    histories = [h for h in recording.histories if not h[0].is_inner or h[0].function in kept]
    chance.shuffle(histories)
    by_callee: dict[str, list[Call]] = {}
    others = []
    for history in histories:
        if step := next(filter(varier.is_relevant, history), None):
            by_callee.setdefault(callee(step.statement), []).append(call_of(history))
        else:
            others.append(history)
    others.sort(key=lambda h: not any(path in changes.paths for s in h for path, _ in s.reached))
    room = None if changes.settings else _UNRELATED  # a setting may work from anywhere
    return [*_in_turns(*by_callee.values()), *map(call_of, others[:room])]


def _conclude(explorer: Explorer, known: Sequence[Call]) -> Behaviour:
    """Every function gets an example before any gets a second, and so does every kind."""
    trial = explorer.trial
    forms = {kind: sorted(calls.values(), key=size) for kind, calls in explorer.smallest.items()}
    by_callee: dict[str, list[list[Call]]] = {}
    for calls in sorted(forms.values(), key=lambda calls: size(calls[0])):
        by_callee.setdefault(callee(calls[0][-1]), []).append(calls)
    found = islice(_in_turns(*_in_turns(*by_callee.values())), _CONFIRMED)
    pairs = trial.confirmed(list(dict.fromkeys([*found, *known])), _CAREFUL)
    sure = {pair.call for pair in pairs}
    firsts = {*(calls[0] for calls in forms.values()), *known}
    shrunk = _shrunk(explorer, pairs[:_EXAMPLES], firsts)
    checked = {pair.call: pair for pair in trial.confirmed(list(set(shrunk) - sure), _CAREFUL)}
    checked |= {pair.call: pair for pair in pairs}
    best = (checked.get(call, pair) for call, pair in zip(shrunk, pairs, strict=False))
    examples = {pair.call: one for pair in best if (one := _example(trial, pair))}
    different = sum(explorer.kinds[kind] for kind, calls in forms.items() if sure & {*calls})
    different = max(different, len(examples)) if examples else 0
    return Behaviour(
        compared=max(explorer.compared, different),
        different=different,
        examples=sorted(examples.values(), key=lambda one: len(one.call)),
        lines_changed=explorer.changes.line_count,
        lines_reached=len(explorer.reached),
    )


def _shrunk(explorer: Explorer, pairs: Sequence[Pair], firsts: Collection[Call]) -> list[Call]:
    """Each keeps its kind, and all but the `firsts` their form, or they would end as one call."""

    def kind_of(pair: Pair) -> Hashable:
        difference = explorer.trial.difference(pair)
        return difference and explorer.kind_of(pair, difference)

    best, kinds = [pair.call for pair in pairs], list(map(kind_of, pairs))
    ways = {n: smaller(pair.call) for n, pair in enumerate(pairs) if not pair.after.summary.lost}
    deadline = time.monotonic() + _SHRINK_SECONDS
    while ways and (left := deadline - time.monotonic()) > 0:
        tries = {n: list(islice(way, _SHRINK_TRIES // len(ways) + 3)) for n, way in ways.items()}
        batch = list(dict.fromkeys(_in_turns(*tries.values())))
        found = {pair.call: kind_of(pair) for pair in explorer.trial.run(batch, Pace(left))}
        for number, calls in tries.items():
            alike = [call for call in calls if found.get(call) == kinds[number]]
            if (start := pairs[number].call) not in firsts:
                alike = [call for call in alike if form_of(call) == form_of(start)]
            if alike:
                best[number] = min(alike, key=size)
                ways[number] = smaller(best[number])
            elif not calls:
                del ways[number]
    return best


def _example(trial: Trial, pair: Pair) -> Example | None:
    if not (difference := trial.difference(pair)):
        return None
    before, after = difference.words()
    call = pair.call[: difference.statement + 1]
    return Example(call=cut(shown(call), 600), before=before, after=after, statements=list(call))


def _in_turns(*groups: Iterable[_T]) -> Iterator[_T]:
    return (one for turn in zip_longest(*groups) for one in turn if one is not None)
