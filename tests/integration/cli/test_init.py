"""From a project to a target, on the command line and on the dashboard."""

import json
import tomllib
from datetime import date

import pytest
from playwright.sync_api import expect

from corpus.errors import CorpusError
from corpus.project.detect import InitOptions, detect
from corpus.project.sandbox_only import suspects
from corpus.scorers.shared.suite import Outcome, SuiteRun, steady_cases
from corpus.target import parse_target
from quarantine.snapshot import take_snapshot
from tests.support.model_server import calls
from tests.support.project import HALF, SECRET, append, workbook, write_files

DATES = """from datetime import date
def helper(text): return text
def parse_date(text): return date.fromisoformat(helper(text))
"""
SHEET = workbook(
    [
        ["Dates from the form"],
        ["As typed", "Correct date", "Notes"],
        *([f"2024-03-{day:02}", date(2024, 3, day)] for day in range(1, 30)),
        *([f"{day}.3.2024", date(2024, 3, day), "German"] for day in range(1, 31)),
        ["soon", "invalid"],
    ]
)
SUITE = """import socket, dates
def test_iso(): assert dates.parse_date("2024-03-01").day == 1
def test_dots(): assert dates.parse_date("1.3.2024").day == 1
def test_online(): socket.gethostbyname("example.invalid")
"""
TEST = {"tests/test_a.py": "def test_a(): pass"}


@pytest.mark.parametrize(
    ("files", "hints", "editable", "score"),
    [
        (
            {
                "src/a/__init__.py": "",
                "docs/conf.py": "",
                "tests/data/x.csv": "a,result\n1,2",
                **TEST,
            },
            {},
            ["src/**"],
            {"kind": "tests"},
        ),
        (
            {"a/b.py": "", "a/tests/test_b.py": "", "setup.py": ""},
            {},
            ["a/*.py"],
            {"kind": "tests"},
        ),
        (
            {"a.py": "", **TEST},
            {"aim": "coverage"},
            ["tests/**"],
            {"kind": "metric", "metric": "coverage"},
        ),
        (
            {"a.py": "", "bench.py": "", **TEST},
            {"aim": "time"},
            ["a.py"],
            {"kind": "metric", "metric": "time", "command": "python3 bench.py"},
        ),
        (
            {"a.py": "def add(x, y): ...\ndef neg(x): ...", "sums.csv": "Y;X;Sum\n1;2;3"},
            {},
            ["a.py"],
            {
                "kind": "function",
                "entry": "a:add",
                "cases": "sums.csv",
                "args": ["X", "Y"],
                "expected": "Sum",
            },
        ),
        (
            {
                "a.py": "@dataclass\nclass P:\n x: int\n y: int\ndef f(text) -> P: ...",
                "p.tsv": "Raw\tX\tY\na\t1\t2",
            },
            {},
            ["a.py"],
            {
                "kind": "function",
                "entry": "a:f",
                "cases": "p.tsv",
                "args": ["Raw"],
                "expected": ["X", "Y"],
            },
        ),
        (
            {"a.py": "def f(a, b): ...", "cases.jsonl": '{"args": [1, 2], "expected": 3}'},
            {},
            ["a.py"],
            {"kind": "function", "entry": "a:f", "cases": "cases.jsonl"},
        ),
        (
            {"w.pl": "", "c.csv": "args,input,expected\n-l,a,1"},
            {"command": "perl w.pl"},
            ["w.pl"],
            {"kind": "program", "command": "perl w.pl", "cases": "c.csv"},
        ),
    ],
    ids=["src", "tests inside", "coverage", "time", "by name", "record", "jsonl", "program"],
)
def test_what_is_proposed(tmp_path, files, hints, editable, score):
    folder = write_files(tmp_path / "my app-1.0", files)
    config = tomllib.loads(detect(folder, take_snapshot(folder), InitOptions(**hints)).text)
    assert (config["name"], config["editable"], config["score"]) == ("my-app", editable, score)


def test_a_benchmark_with_a_space_in_its_name_is_quoted(tmp_path):
    folder = write_files(tmp_path / "p", {"a.py": "", "bench copy.py": "", **TEST})
    proposal = detect(folder, take_snapshot(folder), InitOptions(aim="time"))
    assert proposal.score["command"] == "python3 'bench copy.py'"


def test_a_project_with_nothing_to_score_by_is_told_what_to_bring(tmp_path):
    with pytest.raises(CorpusError, match="no tests or cases"):
        detect(tmp_path, take_snapshot(write_files(tmp_path, {"a.py": ""})), InitOptions())


def test_a_spreadsheet_goes_from_init_to_a_candidate_with_the_suite_as_guard(
    sandbox, cli, model, tmp_path
):
    folder = write_files(
        tmp_path / "dates", {"dates.py": DATES, "our cases.xlsx": SHEET, "test_d.py": SUITE}
    )
    out, err = cli.run("init", folder)
    config = parse_target((folder / "coldframe.toml").read_bytes()).score
    assert (config.entry, config.args, config.markers) == (
        "dates:parse_date",
        ["As typed"],
        {"invalid": "ValueError"},
    )
    assert config.guard.endswith(
        "-q --deselect=test_d.py::test_dots --deselect=test_d.py::test_online"
    )
    assert "test_d.py::test_online: it needs the network" in err
    assert "should return datetime.date(2024, 3, " in out
    assert "but raised ValueError: Invalid isoformat" in out
    assert out.endswith("Next: coldframe cycle dates\n")

    fix = "return '{2}-{1:0>2}-{0:0>2}'.format(*text.split('.')) if '.' in text else text"
    model.script = [calls("write_file", path="dates.py", old="return text", content=fix), "Done."]
    score = cli.json("cycle", "dates")["candidate"]["score"]
    assert score["visible"]["passed"] + score["hidden"]["passed"] == 60


def test_a_test_that_needs_the_network_is_left_out_and_a_config_is_never_lost(
    sandbox, cli, tmp_path
):
    folder = write_files(
        tmp_path / "median", {"dates.py": DATES, "test_d.py": SUITE, "coldframe.toml": "mine"}
    )
    assert "--force" in cli.fails("init", folder, "--kind", "tests")
    result = cli.json("init", folder, "--force")
    assert result["target"]["name"] == "median-2"  # an example has the folder's name
    assert result["score"]["visible"] == {"passed": 1, "total": 2}
    assert 'leave_out = ["test_d.py::test_online"]' in (folder / "coldframe.toml").read_text()
    assert (folder / "coldframe.toml.bak").read_text() == "mine"


def test_the_persons_own_last_run_tells_what_fails_only_in_the_sandbox(tmp_path):
    base = take_snapshot(write_files(tmp_path, {"a.py": ""}))
    missing = Outcome("failed", "FileNotFoundError")
    run = SuiteRun(None, {"here": missing, "there too": missing, "plain": Outcome("failed")})
    failures = run.batch(steady_cases([run])[0]).failures

    def found():
        return {one.test: one.is_certain for one in suspects(failures, tmp_path, base)}

    assert found() == {"here": False, "there too": False}
    cache = {"nodeids": json.dumps(list(run.outcomes)), "lastfailed": '{"there too": true}'}
    write_files(tmp_path / ".pytest_cache/v/cache", cache)
    assert found() == {"here": True, "plain": False}


def test_warnings_of_no_headroom_few_hidden_and_flaky_cases(sandbox, cli, tmp_path):
    cases = "input,expected\n" + "".join(f"{n},1\n" for n in range(12))
    folder = write_files(tmp_path / "one", {"a.py": "def f(n): return 1", "cases.csv": cases})
    warnings = [warning["text"][:13] for warning in cli.json("init", folder)["warnings"]]
    assert warnings == ["No headroom: ", "Hidden cases:"]
    write_files(folder, {"a.py": "import os\ndef f(n): return os.urandom(1)[0] % 2"})
    assert "Flaky cases" in cli.run("init", folder)[0]


def test_the_form_drafts_checks_and_scores(page, tmp_path):
    folder = write_files(tmp_path / "dates", {"dates.py": DATES, "cases.xlsx": SHEET})
    page.get_by_role("link", name="Add your project").click()
    for path in (tmp_path / "absent", folder):
        page.get_by_label("folder").fill(str(path))
        page.get_by_role("button", name="Look at it").click()
    draft = page.get_by_label("coldframe.toml")
    text = draft.input_value()
    draft.fill(text.replace("entry", "entri"))
    page.get_by_role("button", name="Save and score").click()
    expect(page.get_by_role("alert")).to_contain_text("Did you mean entry?")
    assert not (folder / "coldframe.toml").exists()
    draft.fill(text)
    page.get_by_role("button", name="Save and score").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("return datetime.date(2024, 3, ")
    assert (folder / "coldframe.toml").read_text() == text
    with page.expect_download() as download:
        page.get_by_role("link", name="Download all results").click()
    assert download.value.suggested_filename == "dates-cases.xlsx"


def test_hidden_failures_are_revealed_only_by_the_logged_button(
    model, page, dashboard, cli, project
):
    lines = (project / "cases.jsonl").read_text().splitlines(keepends=True)
    write_files(
        project, {"shout.py": HALF, "cases.jsonl": "".join(x for x in lines if '" open' not in x)}
    )
    assert "can reveal some" in cli.run("cycle", project)[0]
    page.goto(f"{dashboard.url}/targets/shout")
    page.get_by_role("button", name="Score today").click()
    expect(page.get_by_text("8 of 12 pass")).to_be_visible()
    assert SECRET not in page.content()
    page.get_by_role("button", name="Reveal some").click()
    expect(page.locator(".history")).to_contain_text(f"you revealed ' {SECRET} case")
    expect(page.get_by_role("button", name="Reveal some")).to_have_count(0)
    assert cli.json("score", project) == {
        side: {"passed": 8, "total": 10} for side in ("visible", "hidden")
    }
    cli.run("cycle", project, "--attempts", 1)
    assert model.requests[0]["messages"][1]["content"].count(f"shout(' {SECRET}") == 2

    append(project / "cases.jsonl", "oops\n")
    page.reload()
    expect(page.get_by_role("heading", name="Revealed cases")).to_be_visible()
