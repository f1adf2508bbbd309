"""The dashboard in a real browser."""

import io
import socket

import openpyxl
from playwright.sync_api import expect

from quarantine.snapshot import sha256
from supervisor.targets.registry import add_target
from tests.support.model_server import HANG, fence
from tests.support.pages import MARKUP, press, visit
from tests.support.project import (
    HALF,
    RIGHT,
    WORSE,
    WRONG,
    append,
    contents,
    git,
    make_checkout,
    write_files,
)


def test_apply_changes_the_file_and_undo_brings_back_its_bytes(page, propose, project):
    (project / "shout.py").write_bytes(WRONG.replace("\n", "\r\n").encode())
    before = contents(project)
    candidate = propose(RIGHT, {"lib/new.py": "x = 1\n"})
    page.get_by_role("link", name=candidate.id).click()  # the list refreshes by itself
    expect(page.locator("h1")).to_have_text("improved 8 fixed, 0 broken on 12 unseen cases.")
    expect(page.locator("tr.added .keyword").last).to_have_text("return")
    expect(page.get_by_text(candidate.sha256)).to_be_visible()
    expect(page.get_by_text("shout('zq7 case 0')")).to_be_visible()
    assert contents(project) == before

    press(page, "Apply")
    assert (project / "shout.py").read_text() == RIGHT
    assert (project / "lib/new.py").read_text() == "x = 1\n"
    press(page, "Undo")
    assert contents(project) == before

    press(page, "Reject")
    expect(page.get_by_text("You rejected this candidate")).to_be_visible()
    expect(page.get_by_role("button")).to_have_count(0)


def test_a_regression_takes_a_typed_reason_and_a_broken_one_has_no_apply(
    page, dashboard, propose, project
):
    visit(page, dashboard, propose("def shout(:"))
    expect(page.locator(".decision").get_by_role("button")).to_have_text(["Reject"])
    visit(page, dashboard, propose(WORSE))
    page.get_by_role("button", name="Apply").click()
    assert (project / "shout.py").read_text() == WRONG
    page.get_by_role("textbox").fill(MARKUP)
    press(page, "Apply")
    assert (project / "shout.py").read_text() == WORSE
    expect(page.locator(".history")).to_contain_text(MARKUP)


def test_an_outdated_verdict_is_scored_again_before_apply(page, dashboard, propose, project):
    visit(page, dashboard, propose(RIGHT))
    append(project / "cases.jsonl", '{"input": "x", "expected": "X", "split": "hidden"}\n')
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("the cases changed")
    page.reload()
    press(page, "Score again")
    expect(page.locator("h1")).to_contain_text("9 fixed, 0 broken on 13 unseen cases")
    press(page, "Apply")
    assert (project / "shout.py").read_text() == RIGHT


def test_a_cycle_is_started_followed_paused_and_stopped(model, page, dashboard, home, project):
    model.script = [MARKUP + "\n" + fence(f"{HALF}# {MARKUP} \u202e\n"), "Done.", "Done.", HANG]
    add_target(home, project)
    for _ in range(2):
        page.goto(dashboard.url)
        page.get_by_role("region", name="shout").get_by_role("button", name="Start a cycle").click()
        expect(page.get_by_text("Attempt 2, as it happens")).to_be_visible()
    expect(page.get_by_text("your choices were not used")).to_be_visible()
    expect(page.get_by_role("row", name="Attempt 1")).to_contain_text("8 of 12")
    press(page, "Pause")
    expect(page.locator("h1")).to_have_text("shout paused")
    page.get_by_role("link", name="Inbox").click()
    expect(page.locator(".ask")).to_contain_text("Attempt 1 reached 8 of 12")
    press(page, "Resume")
    expect(page.get_by_text("Attempt 2, as it happens")).to_be_visible()
    press(page, "Stop")
    page.get_by_role("link", name="Review the candidate").click()
    for part in (".transcript", ".diff"):
        expect(page.locator(part)).to_contain_text(f"{MARKUP} U+202E")
    assert page.locator("main img, main script").count() == 0


def test_a_replay_is_labelled_on_every_page(page, dashboard):
    page.get_by_role("region", name="median").get_by_role("button", name="Replay").click()
    page.get_by_role("link", name="Review the candidate").wait_for()
    cycle = page.url
    for link in ("Attempt 1", "Review the candidate"):
        page.goto(cycle)
        expect(page.locator(".replay")).to_be_visible()
        page.get_by_role("link", name=link).click()
        expect(page.locator(".replay")).to_be_visible()
    page.goto(dashboard.url)
    expect(page.locator(".replay")).to_have_count(2)


def test_a_download_is_asked_about(page, home, project):
    add_target(home, project)
    page.reload()
    page.get_by_role("region", name="shout").get_by_role("button", name="Start a cycle").click()
    expect(page.locator("h1")).to_have_text("Download a model?")


def test_a_page_of_another_origin_cannot_press_apply(page, dashboard, propose, project, server):
    """Another port of the same host: the browser sends it the cookie."""
    candidate = propose(RIGHT)
    fields = "".join(f"<input name={k} value={v}>" for k, v in dashboard.form(candidate.id).items())
    action = f"{dashboard.url}/candidates/{candidate.id}/apply"
    page.goto(server.url)
    page.set_content(f"<form method=post action={action}>{fields}<button>Win</button></form>")
    press(page, "Win")
    expect(page.get_by_role("alert")).to_contain_text("did not come from the dashboard")
    assert (project / "shout.py").read_text() == WRONG


def test_wrong_addresses_and_a_taken_port_are_explained(dashboard, cli):
    for path in ("/candidates/x", "/cycles/x", "/nothing"):
        response = dashboard.client.get(path)
        assert (response.status_code, "There is no" in response.text) == (404, True)
    assert dashboard.post("/targets/median/cycles", attempts="0").status_code == 422
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in cli.fails("serve", "--no-open", "--port", taken.getsockname()[1])


def test_one_button_carries_a_candidate_over_and_a_conflict_is_named(
    page, dashboard, propose, project
):
    make_checkout(write_files(project, {"shout.py": f"A = 1\n\n{WRONG}"}))
    candidate, other = (propose(f"A = {n}\n\n{RIGHT}") for n in (1, 3))
    write_files(project, {"shout.py": f"A = 2\n\n{WRONG}"})
    git(project, "commit", "-am", "Mine")
    visit(page, dashboard, other)
    expect(page.get_by_text("changed since in shout.py (near line 1)")).to_be_visible()
    expect(page.locator(".decision").get_by_role("button")).to_have_text(["Reject"])

    visit(page, dashboard, candidate)
    press(page, "Carry over and score")
    page.get_by_label("Also commit").check()
    assert candidate.id not in page.url
    press(page, "Apply")
    assert git(project, "show", "HEAD:shout.py") == f"A = 2\n\n{RIGHT}"
    visit(page, dashboard, candidate)
    expect(page.get_by_text("Carried over to the newer source")).to_be_visible()


def test_a_candidate_downloads_as_a_patch_and_as_its_archive(
    page, dashboard, propose, project, cli, tmp_path
):
    visit(page, dashboard, candidate := propose(RIGHT, {"lib/new.py": "x = 1\n"}))

    def download(name):
        with page.expect_download() as started:
            page.get_by_role("link", name=name).click()
        return started.value.path().read_bytes()

    assert sha256(download("Archive")) == candidate.sha256
    assert openpyxl.load_workbook(io.BytesIO(download("Changed cases"))).active.max_row == 17
    cli.run("export", candidate.id, tmp_path / "c.patch")
    assert "File exists" in cli.fails("export", candidate.id, tmp_path / "c.patch")
    patch = download("Patch")
    assert patch == (tmp_path / "c.patch").read_bytes()
    git(project, "apply", stdin=patch)
    assert (project / "shout.py").read_text() == RIGHT
