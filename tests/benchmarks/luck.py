"""How often luck is called a gain, and how often a true gain is missed.

    python -m tests.benchmarks.luck [TRIALS]

Only the observations are simulated. `corpus.trial.Trial` asks for the runs and gives the verdict.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from corpus.cases import Case, Corpus
from corpus.scorer import Batch, Observation, Score, Scorer
from corpus.scorers.metric import MetricScorer
from corpus.stats.reruns import Rerunner
from corpus.target import ScoreConfig
from corpus.verdict import judge
from quarantine.snapshot import File, Snapshot

BASE, CANDIDATE = Snapshot({}), Snapshot({"changed": File(b"")})
TIME = ScoreConfig(kind="metric", metric="time", command="true", guard="true")
CASES = ScoreConfig(entry="m:f")
SIZE = 20  # cases on each side


def _outcomes(split):
    cases = (Case(str(n), [n], 0, None, split) for n in range(SIZE))
    return [(Observation(case, 0, ""), Observation(case, 1, "")) for case in cases]


OUTCOMES = {split: _outcomes(split) for split in ("visible", "hidden")}


@dataclass(frozen=True)
class Cases(Scorer):
    """Each case passes with its own chance, given as (on the base, on the candidate)."""

    chance: random.Random
    sides: dict
    together: bool  # one draw decides a whole run
    calls: list

    def observe(self, snapshot, cases):
        if not cases:
            return Batch([])
        self.calls.append(split := cases[0].split)
        draw, version = self.chance.random, snapshot is CANDIDATE
        shared = draw() if self.together else None
        pairs = zip(OUTCOMES[split], self.sides[split], strict=False)
        return Batch([one[(shared or draw()) < odds[version]] for one, odds in pairs])

    def cases(self, split):
        return [one[0].case for one in OUTCOMES[split][: len(self.sides[split])]]


class Tasks(Cases):
    noisy = True


@dataclass(frozen=True)
class Metric(MetricScorer):
    draw: Callable[[bool], float] = float

    def measure(self, snapshot):
        return self.draw(snapshot is CANDIDATE)

    def cases(self, split):
        return []


def cases(hidden, visible=None, *, together=False, kind=Cases):
    """Each side is filled up with cases that always pass."""

    def filled(odds):
        return [*odds, *[(1, 1)] * (SIZE - len(odds))] if odds else []

    sides = {"hidden": filled(hidden), "visible": filled(hidden if visible is None else visible)}
    return lambda chance: kind(CASES, None, chance, sides, together, [])


def metric(draw):
    def make(chance):
        scorer = Metric(TIME, None, [], draw=lambda is_candidate: draw(chance, is_candidate))
        return scorer.prepare(BASE, Corpus([])).scorer

    return make


def timing(factor):
    return metric(lambda chance, new: chance.lognormvariate(0, 0.1) * (factor if new else 1))


def tasks(gain):
    odds = [(p, min(1, p + gain / 16)) for p in (0.1, 0.3, 0.4, 0.5) * 4]
    return lambda chance: Tasks(CASES, None, chance, {"hidden": odds, "visible": odds}, False, [])


COIN = (0.5, 0.5)
PAID_FOR = [(0, 1), *[(1, 1 - 1 / (SIZE - 1))] * (SIZE - 1)]
NO_GAIN = {
    "1 case is a coin toss": cases([COIN]),
    "5 cases are coin tosses": cases([COIN] * 5),
    "every case fails 1 run in 20": cases([(0.95, 0.95)] * SIZE),
    "5 cases flip together": cases([(0.4, 0.4)] * 5, together=True),
    "only the candidate is random": cases([(0, 0.5), (1, 0.5)] * 2),
    "1 fix, paid for by rare failures": cases(PAID_FOR),
    "the same, with no hidden side": cases([], PAID_FOR),
    "2 coin tosses, no hidden side": cases([], [COIN] * 2),
    "1 visible fix, rare hidden failures": cases([(1, 0.95)] * SIZE, [(0, 1)]),
    "metric: a time with 10% noise": timing(1),
    "metric: one of two values": metric(lambda chance, new: chance.choice((1, 2))),
    "agent: 16 tasks": tasks(0),
}
GAINS = {
    **{f"{n} more of 20 steady cases": cases([(0, 1)] * n) for n in (1, 2, 8)},
    **{f"{n} more, beside 5 coin tosses": cases([COIN] * 5 + [(0, 1)] * n) for n in (1, 2, 3)},
    "1 coin toss becomes a pass": cases([(0.5, 1)]),
    **{f"metric: {n}% faster, 10% noise": timing(1 - n / 100) for n in (5, 10, 20)},
    **{f"agent: {n} more of 16 tasks": tasks(n) for n in (2, 4, 8)},
}


def weigh(scorer, before, visible, tries=0, runs=None):
    hidden = scorer.observe(CANDIDATE, scorer.cases("hidden")) if before.hidden.total else Batch([])
    rerunner = Rerunner(scorer, BASE, CANDIDATE, before, Score(visible, hidden), tries, runs)
    rerunner.measure()
    return rerunner.decide(None, []), counted(rerunner)


def counted(rerunner):
    """The verdict of plain counting: one run of each version, taken at its word."""
    if rerunner.measured:
        return (
            "improved" if rerunner.measured.after[0] < rerunner.measured.before[0] else "unchanged"
        )
    before, after = rerunner.before, rerunner.after
    verdict = judge(before, after, guard_failure=None, copied=[]).verdict
    is_ahead = after.hidden.passed > before.hidden.passed  # counting knows no `mixed`
    return "improved" if verdict == "mixed" and is_ahead else verdict


def first_run(scorer):
    if isinstance(scorer, Metric):
        return Score(Batch([]), Batch([]))
    return Score(*(scorer.observe(BASE, scorer.cases(side)) for side in ("visible", "hidden")))


def best_of(scorer, attempts):
    """The search's pick. Every attempt is the same but for its luck on the visible side."""
    if isinstance(scorer, Metric):
        return Batch([])  # the search's readings play no part in a metric's verdict
    runs = (scorer.observe(CANDIDATE, scorer.cases("visible")) for _ in range(attempts))
    return max(runs, key=lambda batch: batch.score)


def campaign(scorer, attempts, scorings):
    """Our verdicts and those of counting, if each scoring follows `attempts` more attempts."""
    ours, plain, tries, best = set(), set(), 0, None
    for _ in range(scorings):
        latest = best_of(scorer, attempts)
        best = latest if best is None or latest.score > best.score else best
        judgement, verdict = weigh(scorer, first_run(scorer), best, tries)
        tries += judgement.is_noisy
        ours.add(judgement.verdict)
        plain.add(verdict)
    return ours, plain


# A goal meets the hidden cases once, unless its run ends, and so ships, after every loop.
WAYS = {"once": (1, 1), "best of 50": (50, 1), "20-loop goal": (60, 1), "20 scorings": (3, 20)}


def false_gains(make, way, trials):
    """The share of trials in which each verdict was ever given: (ours, plain counting's)."""
    chance, ours, plain = random.Random(way), Counter(), Counter()
    for _ in range(trials):
        for seen, verdicts in zip((ours, plain), campaign(make(chance), *WAYS[way]), strict=True):
            seen.update(verdicts)
    return tuple(Counter({v: n / trials for v, n in seen.items()}) for seen in (ours, plain))


def misses(make, trials):
    """The shares missed at first and after the runs that the verdict asks for, and those runs."""
    chance, first, still, asked = random.Random(0), 0, 0, []
    for _ in range(trials):
        scorer = make(chance)
        judgement, _ = weigh(scorer, first_run(scorer), best_of(scorer, 1))
        first += judgement.verdict != "improved"
        if runs := judgement.runs_to_settle:
            asked.append(runs)
            judgement, _ = weigh(scorer, first_run(scorer), best_of(scorer, 1), 1, runs)
        still += judgement.verdict != "improved"
    return first / trials, still / trials, sorted(asked)[len(asked) // 2] if asked else ""


def main(trials=600):
    def table(title, *columns):
        print(f"\n| {title} | {' | '.join(columns)} |\n|---{'|---' * len(columns)}|")

    counts = dict.fromkeys(WAYS, trials) | {"20 scorings": trials // 3}  # which is slow
    results = {
        name: [false_gains(make, *way) for way in counts.items()] for name, make in NO_GAIN.items()
    }
    for verdict in ("improved", "fixed", "regressed"):
        ways = list(WAYS)[: 1 if verdict == "regressed" else None]
        table(f"no gain, called `{verdict}`: ours (counting)", *ways)
        for name, row in results.items():
            cells = [f"{ours[verdict]:.1%} ({plain[verdict]:.0%})" for ours, plain in row]
            if any(ours[verdict] or plain[verdict] for ours, plain in row):
                print(f"| {name} | {' | '.join(cells[: len(ways)])} |")
    table("true gain", "missed", "after the runs asked for", "runs asked for (median)")
    for name, make in GAINS.items():
        first, still, runs = misses(make, trials // 3)
        print(f"| {name} | {first:.0%} | {still:.0%} | {runs} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
