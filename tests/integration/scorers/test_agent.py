"""ZenCode as a target."""

import json
import os
import threading
from contextlib import closing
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
from tests.support.model_server import ModelServer, calls, fence
from tests.support.operating import SEND, SHIP
from tests.support.paths import DATA
from tests.support.project import HALF, RIGHT, SECRET, append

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
        sorted(r["seed"] for r in first_asks if ("HINTED" in str(r)) == new)
        for new in (True, False)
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


CALL = """import importlib, pathlib, sys, tempfile
def call(files, entry, args):
    folder, loaded = tempfile.mkdtemp(), set(sys.modules)
    for path, text in files.items():
        pathlib.Path(folder, path).parent.mkdir(exist_ok=True)
        pathlib.Path(folder, path).write_text(text)
    sys.path.insert(0, folder)
    try:
        module, name = entry.split(":")
        return getattr(importlib.import_module(module), name)(*args)
    finally:
        sys.path.remove(folder)
        for name in set(sys.modules) - loaded:
            del sys.modules[name]
"""


def test_every_task_of_the_suite_fails_as_given_and_can_be_solved(sandbox):
    """All in one container, which the scorer would not do with an agent's code."""
    solutions, given, solved = json.loads((DATA / "task-solutions.json").read_text()), [], []
    for case in parse_cases(shipped_files("zencode")["tasks.jsonl"], "tasks").cases:
        [task], files = case.args, dict(case.args[0]["files"])
        for edit in solutions[case.id]:
            files[edit["path"]] = files[edit["path"]].replace(edit["old"], edit["new"])
        for check in case.expected:
            call = [check.pop("entry", task["entry"]), check["args"]]
            given.append(check | {"args": [task["files"], *call], "group": case.id})
            solved.append(check | {"args": [files, *call], "group": case.id})
    scorer = FunctionScorer(ScoreConfig(entry="call:call"), sandbox)
    for checks, failing in ((given, set(solutions)), (solved, set())):
        cases = parse_cases("\n".join(map(json.dumps, checks)).encode(), "checks").cases
        batch = scorer.observe(Snapshot({"call.py": File(CALL.encode())}), cases)
        assert (batch.broken, {one.case.group for one in batch.failures}) == (None, failing)


def test_an_operator_drives_a_generation_in_which_one_model_reads_the_traces_of_another(
    zencode, model, cli, home
):
    files = {"m.py": "def f(): return 0\ndef g(): return 1\n"}
    checks = [{"args": [], "expected": 7}, {"entry": "m:g", "args": [], "expected": 1}]
    tasks = [
        {
            "input": {"task": text, "files": files, "entry": "m:f"},
            "expected": checks,
            "split": split,
        }
        for text, split in (("Open task.", "visible"), (f"{SECRET} task.", "hidden"))
    ]
    Path(zencode.folder, "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    append(Path(zencode.folder, "coldframe.toml"), "max_tokens = 99\n")
    hint = calls("write_file", path="main.py", old="a careful programmer", content="HINTED")
    model.script, model.looks = [hint, "Done."], [SEND, SHIP]
    with closing(ModelServer()) as small:
        code = "def f(): return 7\ndef g(): return {}\n"
        small.script = [lambda request: fence(code.format(int("HINTED" in str(request))))]
        own = {"COLDFRAME_SCORING_BASE_URL": small.url}
        found = cli.json("cycle", "zencode", "--via", "operator", **own)["candidate"]
    assert (found["base"]["hidden"]["passed"], found["score"]["hidden"]["passed"]) == (0, 1)
    assert {request["max_tokens"] for request in small.requests} == {99}
    assert "## In 1 task it got one function right, and left another wrong" in model.heard
    assert "[check] g() should return 1, but returned 0" in model.heard
    kept = "".join(path.read_text() for path in home.settings.results.iterdir())
    assert ("Open task." in kept, SECRET in small.heard) == (True, True)
    assert SECRET not in kept + model.heard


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
