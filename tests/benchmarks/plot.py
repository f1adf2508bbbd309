"""Draw the kept results for the docs. This runs beside the peers, where matplotlib is."""

import json
from pathlib import Path
from statistics import fmean

import matplotlib.pyplot as plt

from tests.benchmarks import RESULTS
from tests.benchmarks.search.suites import CAPABLE, TINY, TOOLS
from tests.benchmarks.search.summary import estimates, gains, interval
from tests.benchmarks.speed.figure import Figure

DOCS = Path(__file__).parents[2] / "docs"
OURS, OTHERS, MISSED = "#2f7d5b", "#a9b1ba", "#c2573a"


def search():
    """For each suite, the model and budget of its newest run."""
    kept = [json.loads(line) for line in (RESULTS / "search.jsonl").read_text().splitlines()]
    figure, grid = plt.subplots(2, 2, figsize=(9, 4.6), sharex=True, layout="constrained")
    for panels, (name, suite) in zip(grid, {"Capable": CAPABLE, "Tiny": TINY}.items(), strict=True):
        own = [row for row in kept if row["target"] in {one.name for one in suite.problems}]
        rows = [row for row in own if all(row[key] == own[-1][key] for key in ("model", "budget"))]
        for panel, (half, targets) in zip(panels, suite.halves.items(), strict=True):
            draw_gains(panel, rows, targets)
            panel.set_title(f"{name} model, {half}", loc="left")
    caption = "Hidden gain in points: the mean, its 95% interval, and a dot for each target"
    figure.supxlabel(caption, fontsize="medium")
    figure.savefig(DOCS / "search.png")


def draw_gains(panel, rows, targets):
    found = estimates(rows, targets)
    for place, (tool, (mean, draws)) in enumerate(found.items()):
        panel.barh(place, mean, 0.6, color=OURS if tool == "coldframe" else OTHERS)
        panel.hlines(place, *interval(draws), color="black", linewidth=1)
        means = [fmean(gains(rows, tool, target)) for target in targets]
        panel.plot(means, [place] * len(means), "o", color="white", mec="black", ms=4)
    panel.set_yticks(range(len(found)), [TOOLS[tool] for tool in found])
    panel.invert_yaxis()


def speed():
    kept = json.loads((RESULTS / "speed.json").read_text()).values()
    rows = [Figure(**one) for part in kept for one in part if one["aim"]]
    figure, panel = plt.subplots(figsize=(9, 3.8), layout="constrained")
    shares = [100 * row.result / row.aim for row in rows]
    colours = [OURS if share <= 100 else MISSED for share in shares]
    panel.barh(range(len(rows)), shares, 0.6, color=colours, tick_label=[r.work for r in rows])
    panel.axvline(100, color="black", linewidth=1)
    panel.invert_yaxis()
    panel.set_xlabel("Percent of what the aim allows; less is better")
    figure.savefig(DOCS / "speed.png")


if __name__ == "__main__":
    plt.rcParams.update({"axes.spines.top": False, "axes.spines.right": False, "figure.dpi": 110})
    search()
    speed()
