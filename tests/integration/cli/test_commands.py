"""The other commands, and what they say to bad input."""

import json
import shutil
import subprocess

import pytest

from quarantine.archive import pack
from quarantine.snapshot import File, Snapshot
from supervisor.candidates.submit import score_again, submit
from supervisor.errors import EXPECTED
from supervisor.progress import Silent
from supervisor.targets.registry import add_target
from tests.support.project import CONFIG, RIGHT, WORSE, WRONG, append, cases, make_project


def test_add_list_and_score(cli, project, sandbox, tmp_path):
    assert "12 visible and 12 hidden" in cli.run("target", "add", project)[0]
    assert [t["name"] for t in cli.json("target", "list")["targets"]][:2] == [
        "shout",
        "calendar-spans",
    ]
    count = {"passed": 4, "total": 12}
    assert cli.json("score", "shout") == {"visible": count, "hidden": count}
    (tmp_path / "other.jsonl").write_text('{"input": "A", "expected": "A", "split": "hidden"}')
    other = cli.json("score", "shout", "--cases", tmp_path / "other.jsonl")
    assert other == {"visible": {"passed": 0, "total": 0}, "hidden": {"passed": 1, "total": 1}}


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        ("coldframe.toml", CONFIG.replace("task", "tsk"), "Did you mean `task`?"),
        ("coldframe.toml", CONFIG.replace("shout.py", "shuot.py"), "matches no file"),
        ("coldframe.toml", CONFIG.replace("cases.jsonl", "c.jsonl"), "c.jsonl: No such file"),
        ("coldframe.toml", CONFIG.replace(":shout", ":yell"), "no attribute 'yell'"),
        ("coldframe.toml", CONFIG + 'guard = "echo \\u001b[2J; false"', "guard does not pass"),
        ("cases.jsonl", '{"input": 1, "expected": 1}\n{oops}', "cases.jsonl, line 2: not JSON"),
    ],
    ids=["key", "editable", "cases", "entry", "guard", "case line"],
)
def test_a_wrong_target_is_explained(cli, model, sandbox, project, path, text, words):
    (project / path).write_text(text)
    said = cli.fails("cycle", project)
    assert words in said
    assert "\x1b" not in said
    assert model.requests == []


def test_names_and_usage(cli, project, tmp_path):
    assert "Did you mean median?" in cli.fails("score", "medain")
    assert "no folder" in cli.fails("score", "~no-such-user/project")
    assert "Cannot write" in cli.fails("cycle", "median", "--record", tmp_path / "absent/r.json")
    cli.run("target", "add", project)
    assert "is taken" in cli.fails("target", "add", make_project(tmp_path / "twin"))
    assert "like 90s" in cli.run("cycle", "median", "--for", "soon", code=2)[1]
    out, _ = cli.run("submit", "shout", tmp_path / "absent", "--json", code=1)
    assert "no folder or file" in json.loads(out)["error"]["message"]


def test_doctor_reports_each_part_with_its_remedy(cli, model, sandbox):
    checks = cli.json("doctor")["checks"]
    assert [check["name"] for check in checks] == ["engine", "image", "limits", "browser", "model"]
    model.close()
    out, _ = cli.run("doctor", code=1, DOCKER_HOST="unix:///absent.sock")
    assert "FAIL engine" in out
    assert "Start Docker or Podman" in out
    assert "FAIL model" in out


def test_doctor_goes_on_if_playwrights_driver_dies(cli, model, sandbox):
    checks = cli.json("doctor", PLAYWRIGHT_NODEJS_PATH=shutil.which("false"))["checks"]
    assert [check["name"] for check in checks if not check["ok"]] == ["browser"]
    assert checks[3]["detail"].startswith("Playwright's driver did not start")


@pytest.fixture
def copy(project, tmp_path):
    folder = shutil.copytree(project, tmp_path / "copy")
    (folder / "shout.py").write_text(RIGHT)
    return folder


def test_a_folder_and_a_tar_of_it_are_one_archive(cli, sandbox, project, copy, tmp_path):
    (copy / ".env").write_text("KEY=1")
    (copy / ".venv").mkdir()
    (copy / ".venv/python").symlink_to("/usr/bin/python3")
    subprocess.run(["tar", "-czf", "copy.tar.gz", "copy"], cwd=tmp_path, check=True)
    one, other = (
        cli.json("submit", project, path)["candidate"] for path in (copy, tmp_path / "copy.tar.gz")
    )
    assert (one["verdict"], one["sha256"]) == ("improved", other["sha256"])


def test_a_damaged_archive_is_rejected_with_cause_and_remedy(cli, sandbox, project, tmp_path):
    data = pack(
        "shout", Snapshot({"shout.py": File(WRONG.encode())}), {"shout.py": File(RIGHT.encode())}
    )
    (tmp_path / "whole").write_bytes(data)
    (tmp_path / "cut").write_bytes(data[:-20])
    assert cli.json("submit", project, tmp_path / "whole")["candidate"]["verdict"] == "improved"
    cut = cli.json("submit", project, tmp_path / "cut")["candidate"]
    assert (cut["verdict"], cut["score"]) == ("rejected", None)
    assert "damaged" in cut["reasons"][0]
    assert "Pack or copy it again" in cut["reasons"][0]


def test_what_a_submitted_folder_may_not_do(home, project, copy):
    def verdict():
        candidate = submit(home, add_target(home, project), copy, Silent())
        return candidate.verdict, candidate.headline.partition(" (")[0]

    append(copy / "cases.jsonl", "\n")
    assert verdict() == ("rejected", "'cases.jsonl' is not editable")
    (copy / "link").symlink_to("/etc/passwd")
    assert verdict() == ("rejected", "'link' is a link or a special file.")
    with pytest.raises(EXPECTED, match="Nothing submitted differs"):
        submit(home, add_target(home, project), project, Silent())


TABLE = {case["input"]: case["expected"] for case in cases() if case["split"] == "visible"}


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (WORSE, "regressed"),
        ("def shout(:", "broken"),
        (WRONG + "# tidied\n", "unchanged"),
        (f"def shout(text): return {TABLE}.get(text, text)", "overfit"),
        ("def shout(t): return t.upper() if t.endswith('n case 1') else t", "fixed"),
    ],
    ids=lambda value: value if value.isalpha() else "",
)
def test_each_verdict_through_the_pipeline(propose, code, verdict):
    assert propose(code).verdict == verdict


def test_a_gain_that_breaks_the_guard_is_regressed(propose, project):
    append(project / "coldframe.toml", 'guard = "! grep strip shout.py"\n')
    candidate = propose(RIGHT)
    assert (candidate.verdict, candidate.headline[:9]) == ("regressed", "The guard")


def test_scoring_again_under_narrower_rules_does_not_cost_the_verdict(propose, project, home):
    candidate = propose(RIGHT)
    (project / "coldframe.toml").write_text(CONFIG.replace('"shout.py", ', ""))
    with pytest.raises(EXPECTED, match="not editable"):
        score_again(home, candidate.id, Silent())
    assert home.get(type(candidate), candidate.id).verdict == "improved"
