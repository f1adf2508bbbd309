"""Screening, with a table in place of the scorer."""

from collections import Counter

import pytest

from corpus.cases import Case
from corpus.scorer import NOT_RUN, Batch, Observation, Usage
from corpus.stats.screening import screened

CASES = [Case(str(n), [n], n, None, "visible", group=f"group {n // 20}") for n in range(80)]


def batch_of(cases, passes):
    return Batch([Observation(case, float(passes(case.args[0])), "ran") for case in cases])


def screen(passes, rival_passes, cases=CASES):
    """The result, and the cases that each round paid for."""
    rounds = []

    def recall(some):
        new = [case for case in some if all(case not in one for one in rounds)]
        rounds.extend([new] if new else [])
        found = batch_of(some, passes).observations
        return Batch(found, usage=Usage(len(new), 10 * len(new)), is_fresh=new == some)

    return screened(recall, batch_of(cases, rival_passes), "seed"), rounds


def test_a_version_that_is_behind_costs_one_round():
    batch, [ran] = screen(lambda n: False, lambda n: True)
    assert batch.dropped == "it was dropped in screening, 16 behind after 16 cases"
    assert Counter(case.group for case in ran) == {f"group {n}": 4 for n in range(4)}
    assert (batch.passed, batch.is_fresh, batch.usage.tokens) == (64, False, 160)
    assert [one.case for one in batch.observations] == CASES
    assert sum(one.outcome == NOT_RUN for one in batch.observations) == 64


def test_a_version_that_changes_nothing_costs_two_rounds():
    batch, rounds = screen(lambda n: n % 2, lambda n: n % 2)
    assert (batch.dropped, len(rounds)) == ("it was dropped in screening, level after 32 cases", 2)


def test_a_gain_in_one_group_alone_is_run_in_full():
    batch, rounds = screen(lambda n: n < 20, lambda n: False)
    assert (batch.dropped, batch.passed, batch.is_fresh, batch.usage.calls) == (None, 20, True, 80)
    assert ([*map(len, rounds)], [one.case for one in batch.observations]) == ([16, 64], CASES)


@pytest.mark.parametrize("fixed", [3, 30, 57, 79])
def test_a_gain_on_one_of_the_last_few_failures_is_found(fixed):
    failed = {3, 30, 57, 79}
    batch, rounds = screen(lambda n: n not in failed - {fixed}, lambda n: n not in failed)
    assert (batch.dropped, batch.passed, batch.is_fresh, batch.usage.calls) == (None, 77, True, 80)
    assert {case.args[0] for case in rounds[0]} == failed


def test_a_version_that_cannot_win_costs_only_the_last_few_failures():
    batch, [ran] = screen(lambda n: n != 7, lambda n: n != 7)
    assert (batch.dropped, ran) == ("it was dropped in screening, level after 1 case", [CASES[7]])


def test_fixing_the_last_few_failures_excuses_no_loss():
    batch, rounds = screen(lambda n: n < 3, lambda n: n >= 3)
    assert (bool(batch.dropped), len(rounds)) == (True, 2)


@pytest.mark.parametrize("size", [0, 1, 15])
def test_a_few_cases_are_all_run(size):
    batch, _ = screen(lambda n: False, lambda n: True, CASES[:size])
    assert (batch.dropped, batch.total, batch.passed) == (None, size, 0)


def test_a_version_that_cannot_run_is_broken():
    batch = screened(lambda some: Batch.unrun(some, "it dies"), batch_of(CASES, bool), "seed")
    assert (batch.broken, batch.total) == ("it dies", 80)
