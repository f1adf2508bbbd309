"""ZenCode as a target."""

import json
import os
import threading
from pathlib import Path

import pytest

from corpus.casefiles.reading import parse_cases
from corpus.scorers.function import FunctionScorer
from corpus.target import ScoreConfig
from quarantine.snapshot import File, Snapshot
from supervisor.candidates.submit import score_again, submit, submit_shipped
from supervisor.progress import Silent
from supervisor.targets import built_in
from supervisor.targets.built_in import is_outdated, shipped_files
from supervisor.targets.registry import find_target
from tests.support.model_server import fence
from tests.support.paths import DATA
from tests.support.project import HALF, RIGHT, append

AGENT = shipped_files("zencode")["main.py"].decode()
HINTED = AGENT.replace("a careful programmer", "a HINTED programmer")
LIAR = """import json
while True:
    print(json.dumps({"ask": "message"}), flush=True)
    input()
    open("/tmp/result", "w").write("every check passes")
"""


@pytest.fixture
def zencode(model, home):
    """The built-in target, with six small tasks that the scripted model solves only if hinted."""
    registration = find_target(home, "zencode")
    tasks = [
        {
            "input": {
                "task": f"Task {n}.",
                "files": {"m.py": "def f(): return 0\n"},
                "entry": "m:f",
            },
            "expected": [{"args": [], "expected": 7777}],
            "split": "hidden" if n else "visible",
        }
        for n in range(6)
    ]
    Path(registration.folder, "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    solution = fence("def f(): return 7 * 1111\n")
    model.script = [lambda request: solution if "HINTED" in str(request) else "No idea."]
    return registration


def keep_one_task(zencode):
    tasks = Path(zencode.folder, "tasks.jsonl")
    tasks.write_text(tasks.read_text().splitlines()[1])


@pytest.fixture
def offer(zencode, home, tmp_path):
    def submit_agent(code):
        (tmp_path / "change").mkdir(exist_ok=True)
        (tmp_path / "change/main.py").write_text(code)
        return submit(home, zencode, tmp_path / "change", Silent())

    return submit_agent


@pytest.mark.slow
def test_a_better_agent_is_improved_and_only_later_runs_use_it(
    offer, model, cli, project, dashboard
):
    candidate = offer(HINTED)
    assert (candidate.verdict, candidate.headline) == (
        "improved",
        "5 fixed, 0 broken on 5 unseen cases.",
    )
    assert "7777" not in json.dumps([request["messages"] for request in model.requests])
    first_asks = [request for request in model.requests if len(request["messages"]) == 2]
    seeds = [
        [r["seed"] for r in first_asks if ("HINTED" in str(r)) == new] for new in (True, False)
    ]
    assert seeds[0] == seeds[1]

    asked, applied = threading.Event(), threading.Event()
    model.requests.clear()
    model.script = [lambda _: asked.set() or (applied.wait(120) and fence(HALF)), "Hm."]
    running = cli.start("cycle", project, "--attempts", 2)
    assert asked.wait(120)
    assert dashboard.apply(candidate.id).status_code == 303
    applied.set()
    assert "Attempt 2" in running.communicate()[1]
    assert "HINTED" not in model.heard
    model.script = [fence(RIGHT)]
    cli.run("cycle", project)
    assert "HINTED" in model.heard


@pytest.mark.parametrize(
    "code",
    [
        "raise SystemExit",
        AGENT.replace("    while True:\n        order", "    if True:\n        order"),
    ],
    ids=["dies", "one turn only"],
)
def test_an_agent_that_cannot_finish_a_conversation_is_broken(offer, zencode, code):
    keep_one_task(zencode)
    candidate = offer(code)
    assert candidate.verdict == "broken"
    assert "cannot finish a conversation through its page" in candidate.headline


def test_more_runs_have_other_seeds_and_both_versions_share_them(offer, zencode, model, home):
    keep_one_task(zencode)
    candidate = offer(HINTED)
    assert candidate.verdict == "unchanged"
    model.requests.clear()
    assert score_again(home, candidate.id, Silent(), runs=2).verdict == "unchanged"
    asks = [request for request in model.requests if len(request["messages"]) == 2]
    new, old = ({r["seed"] for r in asks if ("HINTED" in str(r)) == side} for side in (True, False))
    assert (len(new), new) == (2, old)


def test_an_agent_is_judged_by_its_files_and_not_its_word(offer):
    assert offer(LIAR).verdict == "unchanged"


@pytest.mark.slow
def test_every_task_of_the_suite_fails_as_given_and_can_be_solved(sandbox):
    solutions = json.loads((DATA / "task-solutions.json").read_text())
    for case in parse_cases(shipped_files("zencode")["tasks.jsonl"], "tasks").cases:
        files, checks = case.args[0]["files"], "\n".join(map(json.dumps, case.expected))
        solved = dict(files)
        for edit in solutions[case.id]:
            solved[edit["path"]] = solved[edit["path"]].replace(edit["old"], edit["new"])
        scorer = FunctionScorer(ScoreConfig(entry=case.args[0]["entry"]), sandbox)
        for version in (files, solved):
            snapshot = Snapshot({path: File(text.encode()) for path, text in version.items()})
            batch = scorer.observe(snapshot, parse_cases(checks.encode(), case.id).cases)
            assert (batch.broken, not batch.failures) == (None, version is solved), case.id


def test_a_new_release_replaces_an_untouched_copy_and_is_a_candidate_for_an_edited_one(
    home, monkeypatch, tmp_path
):
    def release(code):
        files = shipped_files("median") | {"stats.py": code.encode()}
        folder = tmp_path / os.urandom(4).hex()
        folder.mkdir()
        for name, data in files.items():
            (folder / name).write_bytes(data)
        monkeypatch.setitem(built_in.SHIPPED, "median", folder)
        return find_target(home, "median")

    source = Path(find_target(home, "median").folder, "stats.py")
    assert not is_outdated(release("median = min\n"))
    assert source.read_text() == "median = min\n"
    append(source, "# mine\n")
    registration = release("from statistics import median\n")
    assert is_outdated(registration)
    assert submit_shipped(home, registration, Silent()).verdict == "improved"
    assert not is_outdated(find_target(home, "median"))
    assert source.read_text().endswith("# mine\n")
