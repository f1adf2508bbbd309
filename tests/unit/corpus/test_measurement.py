"""A metric's statistics."""

import random

from corpus.stats.measurement import Gauge, Measurement

TIME = Gauge(name="time", unit="s", sign=-1)


def share_called_better(factor):
    chance = random.Random(1)

    def runs(scale):
        return [scale * chance.lognormvariate(0, 0.1) for _ in range(12)]

    trials = (Measurement(gauge=TIME, before=runs(1), after=runs(factor)) for _ in range(1000))
    return sum(trial.direction > 0 for trial in trials) / 1000


def test_noise_is_rarely_called_a_gain_and_a_real_gain_rarely_missed():
    assert share_called_better(1) < 0.025
    assert share_called_better(0.8) > 0.95


def test_the_interval_is_wilcoxons():
    # The published two-sided 5% critical value for ten pairs is 8: the ninth mean from each end.
    measured = Measurement(gauge=TIME, before=[2.0**n for n in range(10)], after=[0] * 10)
    means = sorted((2**a + 2**b) / 2 for a in range(10) for b in range(a + 1))
    assert measured.interval == (means[8], means[-9])
