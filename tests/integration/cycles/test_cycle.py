"""`coldframe cycle`, from the outside, on real containers."""

import json
import re

import pytest

from supervisor.cli.flags import duration
from supervisor.models import replay
from tests.support.model_server import HANG, calls, fence, refuses, says
from tests.support.project import HALF, RIGHT, SECRET, WORSE, append, contents

pytestmark = pytest.mark.usefixtures("sandbox")


def test_a_cycle_leaves_a_scored_candidate_and_an_untouched_source(
    cold_cli, model, project, spares
):
    model.script = [calls("write_file", path="shout.py", content=RIGHT), "Done."]
    before = contents(project)
    out, err = cold_cli.run("cycle", project, "--json")
    candidate = json.loads(out)["candidate"]
    assert re.fullmatch("[0-9a-f]{64}", candidate["sha256"])
    assert candidate["verdict"] == "improved"
    assert candidate["reasons"][0] == "8 fixed, 0 broken on 12 unseen cases."
    assert candidate["base"] == {side: {"passed": 4, "total": 12} for side in ("visible", "hidden")}
    assert candidate["score"]["hidden"] == {"passed": 12, "total": 12}
    assert f"Model: scripted, on the configured server at {model.url}" in err
    assert f"/candidates/{candidate['id']}" in err
    assert len(model.requests) == 2  # it stops once every visible case passes
    assert contents(project) == before


def test_the_best_attempt_is_shipped_and_later_ones_build_on_it(cli, model, project):
    model.script = [fence(HALF), fence(WORSE), fence("def shout(:\n")]
    out, err = cli.run("cycle", project, "--attempts", 3, COLDFRAME_STYLE="fence")
    assert "Attempt 1: passes 8 of 12, the best so far\nAttempt 2: passes 0 of 12\n" in err
    assert "Attempt 3: shout:shout does not load: SyntaxError" in err
    assert "hidden   4 -> 8 of 12" in out
    assert HALF in model.requests[1]["messages"][-1]["content"]


def test_a_model_that_passes_tools_over_is_asked_for_a_fence(cli, model, project):
    model.script = ["I would rather chat."] * 4 + [fence(RIGHT)]
    assert cli.json("cycle", project)["candidate"]["verdict"] == "improved"
    assert ["tools" in request for request in model.requests] == [True] * 4 + [False]


def test_an_attempt_that_fails_the_guard_is_never_the_best(cli, model, project):
    append(project / "coldframe.toml", 'guard = "! grep strip shout.py"\n')
    model.script = [fence(RIGHT), fence(HALF)]
    out, err = cli.run("cycle", project, "--attempts", 2, COLDFRAME_STYLE="fence")
    assert "Attempt 1: it fails the guard" in err
    assert "hidden   4 -> 8 of 12" in out


def test_no_gain_is_no_candidate_and_says_why(cli, model, project):
    model.script = [says(fence(RIGHT), finish="length")]
    out, err = cli.run("cycle", project, "--attempts", 1, "--json")
    assert json.loads(out)["candidate"] is None
    assert "reply was cut off" in err
    assert "COLDFRAME_REPLY_TOKENS" in err


def test_a_target_with_nothing_to_fix_costs_no_model_call(cli, model, project):
    (project / "shout.py").write_text(RIGHT)
    assert "nothing to work on" in cli.run("cycle", project)[0]
    assert model.requests == []


def test_for_bounds_a_cycle_and_ships_what_it_has(cli, model, project):
    model.script = [fence(HALF), HANG]
    assert "improved" in cli.run("cycle", project, "--for", "10s", COLDFRAME_STYLE="fence")[0]
    assert duration("1h30m") == 5400


@pytest.mark.parametrize(
    ("script", "env", "words"),
    [
        (
            [HANG],
            {"COLDFRAME_MODEL_TIMEOUT": "1"},
            "no reply within 1 s.\nRaise COLDFRAME_MODEL_TIMEOUT",
        ),
        (
            [refuses(400, "maximum context length")],
            {},
            "out of context. The prompt does not fit the model's context: maximum context length\n"
            "Raise the server's context",
        ),
    ],
    ids=["slow", "small context"],
)
def test_a_useless_server_is_an_error_and_never_a_score(cli, model, project, script, env, words):
    model.script = script
    assert words in cli.fails("cycle", project, **env)


def test_a_dead_server_is_named(cli, model, project):
    model.close()
    assert f"{model.url} does not answer.\nStart it" in cli.fails("cycle", project)


def test_a_download_for_the_persons_own_target_needs_their_yes(cli, project):
    said = cli.fails("cycle", project)
    assert re.search(r"can download \S+ \([\d.]+ GB\)", said)
    assert "--yes" in said
    assert "Could not download" in cli.fails("cycle", project, "--yes")  # the hub is off here


def test_a_replay_needs_no_model_and_says_what_it_is(cli, tmp_path):

    out, err = cli.run("cycle", "median", "--replay", "--json", "--record", tmp_path / "again.json")
    result = json.loads(out)
    assert (result["candidate"]["verdict"], result["candidate"]["replay"]) == ("improved", True)
    assert "Replay: the replies were recorded" in err
    again = replay.Recording.model_validate_json((tmp_path / "again.json").read_bytes())
    assert again.replies == replay.load_recording("median").replies

    append(tmp_path / "home/examples/median/stats.py", "# edited\n")
    assert "has changed since" in cli.fails("cycle", "median", "--replay")
    assert "--replay works with: median" in cli.fails("cycle", "url-slug", "--replay")


def test_a_hidden_side_that_cannot_run_is_an_error_before_any_attempt(cli, model, project):
    append(project / "coldframe.toml", "batch_timeout = 3\n")
    (project / "shout.py").write_text(f"import time\ndef shout(t): time.sleep('{SECRET}' in t)\n")
    assert "did not finish within 3 s" in cli.fails("cycle", project)
    assert model.requests == []


def test_empty_replies_use_up_no_attempt(cli, model, project):
    model.script = [fence(HALF), "", "", "", fence(RIGHT)]
    said = cli.fails("cycle", project, "--attempts", 4, COLDFRAME_STYLE="fence")
    assert "reply was empty.\nCheck that the server has a chat model" in said
    assert "goes on" in said
    assert "makes attempt 1 (8 of 12) a candidate" in said
    assert "Attempt 5: passes 12" in cli.run("cycle", project, COLDFRAME_STYLE="fence")[1]
