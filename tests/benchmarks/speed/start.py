"""How long `coldframe --help` and `coldframe status` take, from start to exit.

The installed command runs as a process of its own, on a home with three observed goals. One run
fills the caches, and the figure is the median wall time of the next nine.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.speed.figure import Figure
from tests.benchmarks.speed.pages import ALONE, home_in
from tests.support.cli import Cli
from tests.support.crowd import add_goals

AIMS = {"--help": 0.3, "status": 0.7}
RUNS = 9


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        with home_in(Path(folder, "home")) as home:
            add_goals(home, Path(folder), 3)
        return [
            Figure(f"coldframe {word}", _seconds(word, home.folder), "s", judged="value", aim=aim)
            for word, aim in AIMS.items()
        ]


def _seconds(word, home):
    times = []
    for _ in range(1 + RUNS):
        began = time.perf_counter()
        Cli().run(word, **ALONE, COLDFRAME_HOME=str(home))
        times.append(time.perf_counter() - began)
    return median(times[1:])
