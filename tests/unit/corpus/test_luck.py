"""Luck is no gain: the statistics, and a small simulation."""

import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.scorer import Batch
from corpus.stats.chance import Tally, flip_test, level, sign_test
from corpus.stats.comparison import Comparison, Reruns, marks
from corpus.stats.measurement import Gauge, Measurement
from corpus.verdict import judge
from tests.benchmarks import luck
from tests.unit.corpus.test_verdict import batch, score


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=7))
def test_the_flip_test_counts_every_choice_of_signs(gains):
    sums = [sum(signed) for signed in product(*((gain, -gain) for gain in gains))]
    assert flip_test(gains) == sum(total >= sum(gains) for total in sums) / len(sums)


def test_the_sign_test_and_the_levels():
    assert (sign_test(5, 0), sign_test(9, 1)) == (1 / 32, 11 / 1024)
    assert sign_test(530, 471) == pytest.approx(sign_test(530, 470), abs=0.003)
    assert sum(map(level, range(10_000))) < 0.05


def test_neither_one_lucky_run_nor_rare_losses_make_a_gain():
    assert Tally([(50, 0), *[(0, 0)] * 11]).direction(level(0)) == 0
    assert Tally([(2, 1)] * 6).direction(level(0)) == 0
    assert Tally([(1, 0)] * 6).direction(level(0)) == 1
    assert Tally([(1, 0)] * 6).direction(level(1)) == 0
    assert Tally([(0, 1)] * 6).direction(level(9)) == -1


@pytest.mark.parametrize("name", luck.NO_GAIN)
def test_luck_is_rarely_a_gain_also_as_the_best_of_50(name):
    ours, plain = luck.false_gains(luck.NO_GAIN[name], "best of 50", 300)
    assert max(ours["improved"], ours["fixed"]) <= 0.05
    assert plain["improved"] + plain["fixed"] > 0.2


@pytest.mark.parametrize("name", ["metric: a time with 10% noise", "agent: 16 tasks"])
def test_luck_cannot_be_tried_until_it_comes(name):
    ours, plain = luck.false_gains(luck.NO_GAIN[name], "20 scorings", 200)
    assert (ours["improved"] <= 0.05, plain["improved"]) == (True, 1)


@pytest.mark.parametrize(
    "name",
    ["1 more, beside 5 coin tosses", "metric: 10% faster, 10% noise", "agent: 4 more of 16 tasks"],
)
def test_the_runs_that_are_asked_for_settle_most_close_calls(name):
    first, still, _ = luck.misses(luck.GAINS[name], 100)
    assert still < first / 2


@pytest.mark.parametrize(
    ("hidden", "visible", "verdict", "more"),
    [
        ([(0, 0)], [(0, 0)], "unchanged", 0),
        ([(0, 0)] * 9, [(0, 1)] * 9, "overfit", 0),
        ([(0, 1)] * 8, [(0, 1)] * 8, "improved", 3),
        ([(0, 1)], [(0, 1)], "improved", 6),
        ([(1, 0)] * 2, [(1, 0)], "regressed", 3),
        ([], [(0, 1)] * 2, "fixed", 5),
        ([], [(0, 1)], "fixed", 7),
        ([(1, 1)], [(0, 1)] * 2, "fixed", 7),
    ],
)
def test_a_steady_target_keeps_its_count_for_a_few_more_runs(hidden, visible, verdict, more):
    scorer = luck.cases(hidden, visible)(random.Random(0))
    before, picked = luck.first_run(scorer), luck.best_of(scorer, 1)
    usual = len(scorer.calls) + bool(hidden)
    judgement, _ = luck.weigh(scorer, before, picked)
    assert (judgement.verdict, judgement.is_noisy) == (verdict, False)
    assert len(scorer.calls) - usual == more


def rerun(before, after):
    return Reruns(*([marks(batch(run)) for run in runs] for runs in (before, after)))


def test_a_pinned_case_is_broken_only_beyond_luck():
    first = batch("P-"), batch("p+")
    now_and_then = rerun(["P-"] * 11 + ["p-"], ["P+"] * 10 + ["p+"] * 2)
    mostly = rerun(["P-"] * 12, ["P+"] * 3 + ["p+"] * 9)
    assert [Comparison.between(*first, one).pinned_broken for one in (now_and_then, mostly)] == [
        0,
        1,
    ]


def test_a_close_call_names_its_runs():
    reruns = {"hidden": rerun(["-+", "--"] * 6, ["++", "--", "-+"] * 4)}
    judged = judge(score("|--"), score("|++"), guard_failure=None, copied=[], reruns=reruns)
    assert (judged.verdict, judged.runs_to_settle) == ("unchanged", 56)
    assert judged.reasons[1:] == [
        "Over 12 runs, 1.0 of 2 unseen cases pass, against 0.5 before: "
        "0 fixed, 0 broken, 2 unsteady.",
        "It is a close call: about 56 runs of each version should settle it.",
    ]


def test_few_runs_of_a_metric_cannot_pass_a_high_bar():
    gauge = Gauge(name="time", unit="s", sign=-1)
    measured = Measurement(gauge=gauge, before=[9, 10, 11] * 2, after=[1, 2, 3] * 2)
    assert [measured.is_gain(level(tries)) for tries in (0, 1)] == [True, False]


def test_a_candidate_that_sometimes_does_not_load_is_unsteady():
    class Fickle(luck.Cases):
        def observe(self, snapshot, cases):
            found = super().observe(snapshot, cases)
            fails = snapshot is luck.CANDIDATE and len(self.calls) > 4
            return Batch.unrun(cases, "it does not load") if fails else found

    scorer = luck.cases([(0, 1)] * 8, kind=Fickle)(random.Random(0))
    judgement, plain = luck.weigh(scorer, luck.first_run(scorer), luck.best_of(scorer, 1))
    assert (judgement.verdict, plain) == ("regressed", "improved")
