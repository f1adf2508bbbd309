"""From a project to a target, on the command line and on the dashboard."""

from datetime import date

from playwright.sync_api import expect

from corpus.target import parse_target
from tests.support.model_server import calls
from tests.support.pages import press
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
        press(page, "Look at it")
    draft = page.get_by_label("coldframe.toml")
    text = draft.input_value()
    draft.fill(text.replace("entry", "entri"))
    press(page, "Save and score")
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
