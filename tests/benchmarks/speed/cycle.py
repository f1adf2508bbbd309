"""A whole `coldframe cycle` beside its model's time, with a stand-in that takes 2 s a reply.

The clock runs from the start of the process to its end, in a new home, so imports, the engine,
the base's score and the verdict all count. Each cycle has the default number of attempts. With
tools, the model writes a file and runs a command in each of an attempt's three turns.
"""

import time

from supervisor.cycles.plan import DEFAULT_ATTEMPTS, TINY_MODEL_ATTEMPTS
from tests.benchmarks.speed.figure import Figure
from tests.benchmarks.speed.stand_in import REPLY_SECONDS, fresh_home, sleeping_model

CYCLES = {
    "stand-in-8b": f"a cycle of {DEFAULT_ATTEMPTS} attempts with tools",
    "stand-in-135m": f"a cycle of {TINY_MODEL_ATTEMPTS} attempts of one reply",
}


def timed(name):
    with sleeping_model() as model, fresh_home() as (cli, project, _):
        began = time.perf_counter()
        result = cli.json("cycle", project, "--model", name, COLDFRAME_BASE_URL=model.url)
        taken = time.perf_counter() - began
    assert result["candidate"]["verdict"] == "improved"
    alone = REPLY_SECONDS * len(model.requests)
    return Figure(CYCLES[name], taken, "s", "the model's time", alone, aim=1.15)


def measure():
    return [timed(name) for name in CYCLES]
