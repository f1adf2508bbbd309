"""Dashboard pages with 10,000 candidates, beside the same pages with 100.

One real candidate is scored in the sandbox, and `tests.support.crowd` grows two homes from it,
each with three goals. A real `coldframe serve` runs on each, and finds the engine as it would for
a user. After 3 rounds of warming up, every page and everything that polls is fetched 60 times from
the two in turns, over a kept connection. A page's ratio is of its median times. The figures are of
the page with the worst ratio, and of the page with the worst 95th percentile.
"""

import shutil
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median, quantiles

from supervisor.candidates.submit import submit
from supervisor.progress import Silent
from supervisor.settings import Settings
from supervisor.store.home import Home
from supervisor.targets.registry import add_target
from tests.benchmarks.speed.figure import Figure
from tests.support.cli import Cli
from tests.support.crowd import add_goals, crowd, pages_of
from tests.support.dashboard import Dashboard
from tests.support.project import RIGHT, make_project, write_files

FEW, MANY = 100, 10_000
WARMING, ROUNDS = 3, 60
# Whatever the person has configured, nothing is sent anywhere and their database is left alone.
ALONE = {"COLDFRAME_MODEL_PORTS": "none"} | {
    f"COLDFRAME_{name}": "" for name in ("DATABASE_URL", "WEBHOOK_URL", "BASE_URL", "PROVIDER")
}


def measure() -> list[Figure]:
    times = timings()
    medians = {page: {n: median(ms) for n, ms in sides.items()} for page, sides in times.items()}
    tails = {page: quantiles(sides[MANY], n=20)[-1] for page, sides in times.items()}
    page = max(medians, key=lambda one: medians[one][MANY] / medians[one][FEW])
    slowest, work = max(tails, key=tails.get), f"with {MANY:,} candidates"
    return [
        Figure(
            f"the page that slows most {work} ({page})",
            medians[page][MANY],
            "ms",
            f"the same page with {FEW}",
            medians[page][FEW],
            aim=1.5,
        ),
        Figure(
            f"p95 of the slowest page {work} ({slowest})",
            tails[slowest],
            "ms",
            judged="value",
            aim=100,
        ),
    ]


def timings():
    """Milliseconds, by page and then by the number of candidates."""
    times = defaultdict(lambda: defaultdict(list))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        pages, cli, clients = _grow_homes(folder), stack.enter_context(closing(Cli())), {}
        for size in (FEW, MANY):
            dashboard = Dashboard(cli, **ALONE, COLDFRAME_HOME=str(folder / str(size)))
            clients[size] = stack.enter_context(closing(dashboard.client))
        for turn in range(WARMING + ROUNDS):
            for page in pages:
                for size in (FEW, MANY) if turn % 2 else (MANY, FEW):
                    began = time.perf_counter()
                    clients[size].get(pages[page]).raise_for_status()
                    if turn >= WARMING:
                        times[page][size].append(1000 * (time.perf_counter() - began))
    return times


def home_in(folder):
    nothing = dict.fromkeys(["database_url", "webhook_url", "base_url", "provider"])
    settings = Settings().model_copy(update=nothing | {"home": folder, "model_ports": ()})
    return closing(Home(settings))


def _grow_homes(folder):
    change = write_files(folder / "change", {"shout.py": RIGHT})
    with home_in(folder / str(FEW)) as home:
        real = submit(home, add_target(home, make_project(folder / "project")), change, Silent())
        goals = add_goals(home, folder, 3)
    shutil.copytree(folder / str(FEW), folder / str(MANY))
    for size in (FEW, MANY):
        with home_in(folder / str(size)) as home:
            crowd(home, real, range(size - 1))
    return pages_of(real.target, goals[0])
