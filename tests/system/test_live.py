"""Cycles with nothing scripted: real small models, served by Coldframe."""

import json
import os
import shutil

import pytest

from operators.endings import OperatorEnding
from supervisor.models.choice import STARTER
from supervisor.models.local.weights import local_weights
from supervisor.targets.built_in import EXAMPLES
from tests.conftest import CACHE
from tests.support.machine import missing, processes_named, until

VISION = "HuggingFaceTB/SmolVLM-256M-Instruct"

pytestmark = pytest.mark.slow


@pytest.mark.live
@pytest.mark.timeout(1500)
def test_the_first_cycle_improves_the_small_example(cli, sandbox, tmp_path):
    weights = local_weights(STARTER, CACHE) or missing("The starter model")
    running = processes_named(str(weights))
    out, err = cli.run("cycle", "median", "--seed", 2, "--json")
    candidate = json.loads(out)["candidate"]
    assert f"Model: {STARTER}, served by Coldframe" in err
    assert (candidate["verdict"], candidate["replay"]) == ("improved", False)
    assert candidate["score"]["hidden"]["passed"] > candidate["base"]["hidden"]["passed"]
    source = (tmp_path / "home/examples/median/stats.py").read_bytes()
    assert source == (EXAMPLES / "median/stats.py").read_bytes()
    until(lambda: processes_named(str(weights)) == running, 20)


@pytest.mark.live
@pytest.mark.timeout(1500)
def test_a_vision_model_that_cannot_operate_comes_to_a_clear_stop(cli, sandbox, tmp_path):
    weights = local_weights(VISION, CACHE) or missing("The small vision model")
    # Looking at one small tile instead of seventeen is ten times faster, and just as useless.
    folder = tmp_path / "SmolVLM-256M-Instruct"
    shutil.copytree(weights, folder, copy_function=os.symlink)
    settings = json.loads((folder / "preprocessor_config.json").read_text())
    (folder / "preprocessor_config.json").unlink()
    one_tile = {"size": {"longest_edge": 512}, "do_image_splitting": False}
    (folder / "preprocessor_config.json").write_text(json.dumps(settings | one_tile))
    out, err = cli.run(
        *("cycle", "median", "--via", "operator", "--model", folder, "--seed", 1, "--json"),
        COLDFRAME_VISION_MODEL=str(folder),
        COLDFRAME_REPLY_TOKENS="50",
        COLDFRAME_OPERATOR_STEPS="3",
    )
    result = json.loads(out)
    assert "Step 1: " in err
    assert result["candidate"] is None
    assert any(ending in result["reason"] for ending in OperatorEnding)
