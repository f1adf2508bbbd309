"""Means and intervals over the finished runs. A gain is in points of the hidden pass rate."""

import math
import random
from statistics import fmean

from tests.benchmarks.search.suites import TOOLS

DRAWS = 4000


def gains(rows, tool, target):
    runs = [row for row in rows if (row["tool"], row["target"]) == (tool, target)]
    return [100 * (row["after"] - row["before"]) / row["hidden"] for row in runs]


def estimates(rows, targets):
    """For each tool that has run on all targets: its mean gain, and bootstrap draws of that.

    A draw takes targets with replacement, the same ones for each tool, and then runs within them.
    """
    chance = random.Random(0)
    draws = [chance.choices(targets, k=len(targets)) for _ in range(DRAWS)]
    found = {}
    for tool in TOOLS:
        runs = {target: gains(rows, tool, target) for target in targets}
        if all(runs.values()):
            means = [
                fmean(fmean(chance.choices(runs[one], k=len(runs[one]))) for one in drawn)
                for drawn in draws
            ]
            found[tool] = fmean(map(fmean, runs.values())), means
    return found


def interval(draws):
    ordered, tail = sorted(draws), len(draws) // 40
    return ordered[tail], ordered[-1 - tail]


def comparison(found, peer):
    if found[peer][0] <= 0:
        return f"{TOOLS[peer]} gains nothing."
    (ours, our_draws), (theirs, their_draws) = found["coldframe"], found[peer]
    pairs = list(zip(our_draws, their_draws, strict=True))
    low, high = interval([a - b for a, b in pairs])
    least, most = interval([a / b if b > 0 else math.inf for a, b in pairs])
    return (
        f"Coldframe gains {ours / theirs:.2f} ({least:.2f} to {most:.2f}) times as much as "
        f"{TOOLS[peer]}: {ours - theirs:+.1f} points ({low:+.1f} to {high:+.1f})."
    )


def tables(rows, suite):
    lines = []
    for half, targets in suite.halves.items():
        if not (found := estimates(rows, targets)):
            continue
        table = [[half, *map(TOOLS.get, found)], ["---"] * (len(found) + 1)]
        for target in targets:
            table.append([f"`{target}`", *(f"{fmean(gains(rows, t, target)):.0f}" for t in found)])
        means = ["{:.1f} ({:.0f} to {:.0f})".format(m, *interval(d)) for m, d in found.values()]
        used = [[r for r in rows if r["tool"] == t and r["target"] in targets] for t in found]
        table.append(["mean (95% interval)", *means])
        for what in ("tokens", "replies"):
            table.append([f"{what} a run", *(f"{fmean(r[what] for r in u):,.0f}" for u in used)])
        lines += [*(f"| {' | '.join(cells)} |" for cells in table), ""]
        if "coldframe" in found:
            lines += [*(comparison(found, peer) for peer in found if peer != "coldframe"), ""]
    return "\n".join(lines)
