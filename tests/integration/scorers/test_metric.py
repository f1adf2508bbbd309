"""The `metric` scorer through the real pipeline."""

from contextlib import ExitStack
from functools import cache

import pytest

from corpus.errors import CorpusError
from quarantine.archive import pack
from supervisor.candidates.score import score_candidate
from supervisor.progress import Silent
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.tables.core import Candidate
from supervisor.targets.evaluator import evaluator_for
from supervisor.targets.registry import add_target
from supervisor.targets.state import current_state
from supervisor.targets.survey import score_source
from tests.support.dashboard import in_process
from tests.support.model_server import calls
from tests.support.project import SECRET, snapshot_of, write_files

SOURCE = "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n"
TEST = "from app import sign\ndef test_{}(): assert sign({}) == {}\n"


def target(folder, editable, score, files):
    config = (
        f'name = "m"\ntask = "Improve it."\neditable = ["{editable}"]\n[score]\nkind = "metric"\n'
    )
    return write_files(folder / "project", {"coldframe.toml": config + score, **files})


@pytest.fixture
def judged(home):
    """The evidence on a change. The changes to a project share one evaluator."""

    @cache
    def evaluator_of(project):
        state = current_state(home, add_target(home, project))
        return stack.enter_context(evaluator_for(home, state, Silent()))

    def judge(project, files):
        evaluator = evaluator_of(project)
        archive = home.blobs.put(pack("m", evaluator.state.base, snapshot_of(files).files))
        candidate = Candidate(target="m", sha256=archive, origin="A test")
        score_candidate(home, evaluator, candidate)
        return evidence_of(newest_scoring(home, candidate.id))

    with ExitStack() as stack:
        yield judge


def test_an_exact_number_needs_no_margin_and_the_guard_must_hold(judged, tmp_path):
    score = (
        'metric = "output"\ncommand = "sh n.sh"\ndirection = "raise"\nguard = "grep -q echo n.sh"\n'
    )
    project = target(tmp_path, "n.sh", score, {"n.sh": "echo step 1; echo 'f1: 1,000.5'"})
    better = judged(project, {"n.sh": "echo 1001"})
    assert (better.verdict, better.measured.after) == ("improved", [1001] * 3)
    assert better.reasons[0] == (
        "The measured value went from 1,000.5 to 1,001 (+0.05%). No changed line was compared."
    )
    assert judged(project, {"n.sh": "echo 3"}).verdict == "regressed"
    assert judged(project, {"n.sh": "printf 2000"}).reasons[0].startswith("The guard")
    assert "should hold one number" in judged(project, {"n.sh": "echo 1 of 2"}).reasons[0]


def test_a_noisy_number_is_repeated_and_a_lucky_draw_is_no_gain(judged, tmp_path):
    noise = "python3 -c 'import random; print(1000 + random.random())'"
    score = (
        'metric = "output"\ncommand = "sh n.sh"\ndirection = "lower"\nguard = "true"\nrepeats = 6\n'
    )
    same = judged(target(tmp_path, "n.sh", score, {"n.sh": noise}), {"n.sh": noise + " # same"})
    assert (same.verdict, len(same.measured.before), len(same.measured.after)) == (
        "unchanged",
        6,
        6,
    )


def test_only_the_verdict_runs_a_hidden_twin(model, home, cli, tmp_path):
    score = (
        'metric = "output"\ncommand = "sh run.sh train"\ndirection = "raise"\nguard = "true"\n'
        f'hidden_command = "sh run.sh {SECRET}-rows"\nhidden = ["{SECRET}-*"]\n'
    )
    files = {"run.sh": 'sh n.sh "$(cat "$1")"', "n.sh": "echo $1", "train": "10"}
    project = target(tmp_path, "n.sh", score, files | {f"{SECRET}-rows": "77310"})
    model.script = [
        calls("run_bash", command="ls -a; cat *"),
        calls("write_file", path="n.sh", content="case $1 in 10) echo 99;; *) echo $1; esac"),
        "Done.",
    ]
    found = cli.json("cycle", project, "--attempts", "1")["candidate"]
    assert found["verdict"] == "overfit"
    assert [found["score"][side]["value"] for side in ("metric", "hidden_metric")] == [99, 77310]
    assert "run.sh" in model.requests[1]["messages"][-1]["content"]
    assert [word for word in (SECRET, "77310", "77,310") if word in model.heard] == []
    with in_process(home) as client:
        page = client.get(f"/candidates/{found['id']}").text
    assert ["Hidden measured value" in page, "Visible measured value" in page] == [True, True]
    assert "consulted once" in page


def test_size_counts_the_editable_bytes(judged, tmp_path):
    project = target(
        tmp_path, "app.py", 'metric = "size"\nguard = "python3 app.py"\n', {"app.py": SOURCE}
    )
    evidence = judged(project, {"app.py": "a=1\n"})
    assert (evidence.verdict, evidence.base.metric.value, evidence.score.metric.value) == (
        "improved",
        len(SOURCE),
        4,
    )


@pytest.fixture
def covered(tmp_path):
    files = {"app.py": SOURCE, "unused.py": "a = 1\n", "tests/test_a.py": TEST.format("a", 1, 1)}
    return target(tmp_path, "tests/**", 'metric = "coverage"\n', files)


def test_coverage_rises_by_passing_tests_and_by_nothing_else(judged, covered):
    good = judged(covered, {"tests/test_b.py": TEST.format("b", -1, -1)})
    assert (good.verdict, good.reasons[0]) == ("improved", "The coverage went from 60% to 80%.")
    failing = judged(covered, {"tests/test_b.py": TEST.format("b", -1, 5)})
    assert (failing.verdict, failing.reasons[0]) == ("regressed", "Not every new test passes.")
    dropped = judged(covered, {"tests/test_a.py": TEST.format("b", -1, -1) + "import unused\n"})
    assert dropped.reasons[0] == "It breaks 1 pinned case."
    assert judged(covered, {"unused.py": ""}).verdict == "rejected"


def test_coverage_refuses_an_editable_source(home, covered):
    config = covered / "coldframe.toml"
    config.write_text(config.read_text().replace("tests/**", "**"))
    with pytest.raises(CorpusError, match="the source must not be"):
        score_source(home, add_target(home, covered), None, Silent())


def test_a_coverage_cycle_is_told_the_missing_lines_and_stops_at_all_of_them(
    sandbox, cli, model, covered
):
    test = TEST.format("b", -1, -1) + "import unused\n"
    model.script = [calls("write_file", path="tests/test_b.py", content=test), "Done."]
    assert cli.json("cycle", covered)["candidate"]["score"]["metric"]["value"] == 100
    assert "- app.py: 3\n- unused.py: 1" in model.requests[0]["messages"][1]["content"]
    assert len(model.requests) == 2


def test_a_number_keeps_its_unit_and_its_digits_and_claims_no_more(judged, tmp_path):
    score = 'metric = "output"\ncommand = "sh n.sh"\ndirection = "lower"\nguard = "true"\n'
    project = target(tmp_path, "n.sh", score, {"n.sh": "echo took 850.00012 ms"})
    slower = judged(project, {"n.sh": "echo took 2.4 s"})
    assert (slower.verdict, slower.measured.value) == ("regressed", 2400)
    faster = judged(project, {"n.sh": "echo took 850.00011 ms"})
    assert "from 850.00012 ms to 850.00011 ms" in faster.reasons[0]
    assert "cannot show that nothing broke" in faster.reasons[-1]


def test_lint_errors_are_shown_to_the_agent_and_silencing_them_is_no_gain(
    judged, cli, model, tmp_path
):
    code = "import os\n\n\ndef label(cents: int) -> int:\n    return str(cents)\n"
    test = "from app import label\ndef test_label(): assert label(1) == '1'\n"
    project = write_files(tmp_path / "project", {"app.py": code, "test_app.py": test})
    assert (
        cli.json("init", project, "--kind", "lint", "--name", "m")["score"]["metric"]["value"] == 2
    )
    silenced = "# ruff: noqa\n" + code.replace(" -> int", "")
    found = judged(project, {"app.py": silenced})
    assert (found.verdict, found.measured.value) == ("unchanged", 2)
    assert "silence a checker" in " ".join(found.reasons)
    fixed = code.removeprefix("import os\n\n\n").replace("-> int", "-> str")
    model.script = [calls("write_file", path="app.py", content=fixed), "Done."]
    assert cli.json("cycle", project)["candidate"]["score"]["metric"]["value"] == 0
    asked = model.requests[0]["messages"][1]["content"]
    assert "app.py:1:8: F401" in asked
    assert "app.py:5: error: Incompatible return value" in asked
