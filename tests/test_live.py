"""One cycle with nothing scripted: the real 135M model, served by Coldframe."""

import json

import pytest

from supervisor.models.choice import STARTER
from supervisor.models.weights import local_weights
from supervisor.store.targets import EXAMPLES
from tests.conftest import CACHE
from tests.support.machine import missing, processes_named, until


@pytest.mark.live
@pytest.mark.timeout(1500)
def test_the_first_cycle_improves_the_small_example(cli, sandbox, tmp_path):
    weights = local_weights(STARTER, CACHE) or missing("The starter model")
    running = processes_named(str(weights))
    out, err = cli.run("cycle", "median", "--seed", 1, "--json")
    candidate = json.loads(out)["candidate"]
    assert f"Model: {STARTER}, served by Coldframe" in err
    assert (candidate["verdict"], candidate["replay"]) == ("improved", False)
    assert candidate["score"]["hidden"]["passed"] > candidate["base"]["hidden"]["passed"]
    source = (tmp_path / "home/examples/median/stats.py").read_bytes()
    assert source == (EXAMPLES / "median/stats.py").read_bytes()
    until(lambda: processes_named(str(weights)) == running, 20)
