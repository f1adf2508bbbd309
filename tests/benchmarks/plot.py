"""Draw the kept results for the docs. This runs beside the peers, where matplotlib is."""

import json
from pathlib import Path
from statistics import fmean

import matplotlib.pyplot as plt

from tests.benchmarks import RESULTS
from tests.benchmarks.search.summary import HALVES, TOOLS, estimates, gains, interval
from tests.benchmarks.speed.figure import Figure

DOCS = Path(__file__).parents[2] / "docs"
OURS, OTHERS, MISSED = "#2f7d5b", "#a9b1ba", "#c2573a"


def search():
    """The model and budget of the newest run, once every tool has run on every target."""
    rows = [json.loads(line) for line in (RESULTS / "search.jsonl").read_text().splitlines()]
    rows = [row for row in rows if all(row[key] == rows[-1][key] for key in ("model", "budget"))]
    if any(len(estimates(rows, targets)) < len(TOOLS) for targets in HALVES.values()):
        return
    figure, panels = plt.subplots(1, 2, figsize=(9, 2.6), sharex=True, layout="constrained")
    for panel, (half, targets) in zip(panels, HALVES.items(), strict=True):
        found = estimates(rows, targets)
        for place, (tool, (mean, draws)) in enumerate(found.items()):
            panel.barh(place, mean, 0.6, color=OURS if tool == "coldframe" else OTHERS)
            panel.hlines(place, *interval(draws), color="black", linewidth=1)
            means = [fmean(gains(rows, tool, target)) for target in targets]
            panel.plot(means, [place] * len(means), "o", color="white", mec="black", ms=4)
        panel.set_yticks(range(len(found)), [TOOLS[tool] for tool in found])
        panel.invert_yaxis()
        panel.set_title(f"Targets: {half}", loc="left")
    caption = "Hidden gain in points: the mean, its 95% interval, and a dot for each target"
    figure.supxlabel(caption, fontsize="medium")
    figure.savefig(DOCS / "search.png")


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
