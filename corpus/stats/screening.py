"""Where every case costs a model's tokens, an attempt earns its full run a few cases at a time."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from corpus.cases import Case
from corpus.scorer import NOT_RUN, Batch, Observation, Usage
from corpus.stats.chance import sign_test
from corpus.text import count

DROPPED = "it was dropped in screening"
_ROUNDS = 5
_FEWEST = 8  # cases in a round
_SURE = 1 / 8  # the chance of such a lead by luck, at which all other cases are run at once


def screened(recall: Callable[[Sequence[Case]], Batch], rival: Batch, seed: str) -> Batch:
    """Run the cases of `rival` in rounds, for as long as this version may beat it.

    It must be level after the first round, and ahead after each later one. If it is dropped, the
    cases that were not run count as they did for the rival. `recall` runs no case twice.

    If the rival fails too few cases for each round to have one, a gain would be missed by chance.
    Those cases then go first, and the version must be ahead from there on.
    """
    cases = [one.case for one in rival.observations]
    old = {one.case.id: one for one in rival.observations}
    new: dict[str, Observation] = {}
    usage, is_fresh = Usage(), True
    rounds, failed = _rounds(cases, seed), [one.case for one in rival.failures]
    if failed_first := 0 < len(failed) < len(rounds):
        rounds = [failed, *([case for case in some if case not in failed] for some in rounds)]
    for number, some in enumerate(rounds):
        moves = [one.passed - old[name].passed for name, one in new.items()]
        lead = sum(moves)
        if number and lead < (1 if failed_first or number > 1 else 0):
            ran = count(len(new), "case")
            how = f"{DROPPED}, {f'{-lead} behind' if lead else 'level'} after {ran}"
            rest = (new.get(n) or replace(o, outcome=NOT_RUN, details="") for n, o in old.items())
            return Batch(list(rest), usage=usage, is_fresh=False, dropped=how)
        is_sure = not failed_first and sign_test(moves.count(1), moves.count(-1)) <= _SURE
        if is_sure:  # each round ends with the server waiting for its slowest case
            some = [case for case in cases if case.id not in new]
        if (batch := recall(some)).broken:
            return Batch.unrun(cases, batch.broken)
        new |= {one.case.id: one for one in batch.observations}
        usage, is_fresh = usage + batch.usage, is_fresh and batch.is_fresh
        if is_sure:
            break
    return replace(recall(cases), usage=usage, is_fresh=is_fresh)  # judged as a whole


def _rounds(cases: Sequence[Case], seed: str) -> list[list[Case]]:
    """Each has its share of every group."""
    groups: dict[str | None, list[Case]] = {}
    for case in random.Random(seed).sample(cases, len(cases)):
        groups.setdefault(case.group, []).append(case)
    dealt = list(chain.from_iterable(groups.values()))
    rounds = max(1, min(_ROUNDS, len(cases) // _FEWEST))
    return [dealt[start::rounds] for start in range(rounds)]
