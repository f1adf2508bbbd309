"""Goals on the dashboard, in a real browser."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from supervisor.targets.registry import add_target
from tests.support.github_server import REPO, GitHubServer
from tests.support.goals import Brain
from tests.support.json_server import JsonServer, reply
from tests.support.machine import until
from tests.support.pages import MARKUP, barriers, press
from tests.support.project import HALF, RIGHT


def test_a_goal_is_added_run_reviewed_and_completed_by_apply(model, page, home, project, dashboard):
    task = {"title": f"Fix {MARKUP}", "task": "Look at shout."}
    Brain(model, work=[{"shout.py": HALF}, {"shout.py": RIGHT}], task=[task])
    add_target(home, project)
    page.get_by_role("link", name="Goals").click()
    page.get_by_role("link", name="Add a goal").click()
    page.get_by_label("What should become true").fill("Shout well")
    expect(page.get_by_label("Target").first).to_have_value("")
    page.get_by_label("Target").first.select_option("shout")
    page.get_by_label("Dimensions").fill("score:min:90")
    press(page, "Propose it")
    expect(page.get_by_role("alert")).to_contain_text("score runs from 0 to 1")
    page.get_by_label("Dimensions").fill("score:min:0.5")
    press(page, "Propose it")
    page.get_by_text("Edit the goal").last.click()
    page.get_by_label("Dimensions").fill("score:min:0.9")
    press(page, "Save")
    press(page, "Accept")
    press(page, "Run")
    expect(page.locator("h1")).to_have_text("Shout well awaiting approval")
    goal, score = page.url, page.get_by_role("region", name="score")
    expect(score.locator(".big")).to_have_text("0.3333 applied 1 staged, on visible cases")
    expect(score.locator("g.staged circle")).to_have_count(2)
    page.get_by_text("The evidence behind each value").click()
    expect(score.get_by_text("8 of 12 visible cases pass.")).to_be_visible()
    expect(page.get_by_text("The weighted gap of score is 0.26")).to_be_visible()
    expect(page.locator("main")).to_contain_text(MARKUP)

    page.get_by_role("link", name="Inbox 1").click()
    page.get_by_role("link", name="shout").click()
    expect(page.get_by_role("row", name="Loop 1")).to_contain_text("Review: pass")
    press(page, "Apply")
    page.goto(goal)
    expect(page.locator("h1")).to_have_text("Shout well complete")
    expect(page.locator("main a[href^='/candidates/']")).to_have_count(1)
    (project / "shout.py").write_text(HALF)
    press(page, "Observe now")
    expect(page.get_by_text("It was complete, but it is no longer seen to hold.")).to_be_visible()
    (project / "shout.py").write_text(RIGHT)
    press(page, "Observe now")
    expect(page.locator("h1")).to_have_text("Shout well complete")
    page.get_by_role("link", name="Report of").click()
    expect(page.get_by_text("Median loops per completed goal: 2.")).to_be_visible()
    page.goto(f"{dashboard.url}/goals")
    expect(page.get_by_role("row", name="zencode")).to_contain_text("6")


def test_an_answer_in_the_inbox_wakes_the_goal(model, page, rows, cli, dashboard):
    Brain(model)
    rows.plugin(
        "class Post(Agent):\n    name = 'post'\n"
        "    def work(self, order, progress): return Delivery(text='It is posted.')"
    )
    cli.run("datasource", "add", "mood", "person")
    cli.run("goal", "add", "Feel better", "--dim", "mood:min:8", "--agent", "post")
    page.get_by_role("link", name="Inbox").click()
    page.get_by_label("The value").fill("3")
    press(page, "Enter")
    expect(page.get_by_text("post (uncontained). It acts outside this machine")).to_be_visible()
    [ask] = rows.asks("task")
    press(page, "Allow")
    expect(page.get_by_text("It is posted.")).to_be_visible()
    assert "no longer waiting" in dashboard.post(f"/inbox/{ask.id}", yes="true").text
    press(page, "Dismiss")
    expect(page.get_by_text("Nothing waits for you.")).to_be_visible()
    page.goto(dashboard.url)
    expect(page.get_by_role("row", name="Feel better")).to_contain_text("uncontained")
    page.get_by_role("link", name="Feel better").click()
    page.get_by_label("A value for mood").fill("three")
    press(page, "Correct the last value")
    expect(page.get_by_label("A value for mood")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("A value for mood").fill("3.5")
    press(page, "Correct the last value")
    expect(page.get_by_role("region", name="mood").locator(".big")).to_contain_text("3.5")


@pytest.fixture
def servers(monkeypatch):
    """Name it before `page`, whose dashboard reads the environment once."""
    with (
        closing(JsonServer()) as hook,
        closing(JsonServer()) as stats,
        closing(GitHubServer()) as github,
    ):
        hook.answer = lambda heard: reply(200, {})
        stats.answer = lambda heard: reply(200, {"users": 70})
        monkeypatch.setenv("COLDFRAME_WEBHOOK_URL", hook.url)
        monkeypatch.setenv("COLDFRAME_GITHUB_URL", github.url)
        yield hook, stats, github


def fill(page, **fields):
    for name, text in fields.items():
        page.locator(f"[name={name}]:visible").fill(str(text))


def add_goal(page, dashboard, **fields):
    page.goto(f"{dashboard.url}/new-goal")
    fill(page, **fields)
    press(page, "Propose it")


def value_of(page, name):
    return page.get_by_role("region", name=name).locator(".big")


def test_a_models_proposal_is_read_once_accepted_and_the_webhook_is_told(
    model, servers, page, dashboard
):
    hook, stats, _ = servers
    source = {"kind": "http", "url": stats.url, "key": "users"}
    Brain(
        model,
        proposal=[{"dimensions": [{"name": "users", "min": 90, "source": source}]}],
        plan=["Advertise."],
    )
    add_goal(page, dashboard, text="Get more users")
    expect(page.get_by_text("proposed by a model and not read yet")).to_contain_text(stats.url)
    until(lambda: hook.heard)
    assert (stats.heard, hook.heard[0].body["text"]) == ([], "Get more users: Accept this goal?")
    press(page, "Accept")
    expect(value_of(page, "users")).to_contain_text("70")
    until(lambda: hook.heard[-1].body["kind"] == "text")


def test_data_sources_are_added_shown_read_and_repointed(servers, page, dashboard, rows, tmp_path):
    _, stats, github = servers
    github.add("A bug")
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript("CREATE TABLE orders (n); INSERT INTO orders VALUES (2), (3)")
    (sheet := tmp_path / "a.csv").write_text("Month,Sales\nMay 2025,900\nTotal 2025,900\n")
    sources = {
        "http": ({"url": stats.url, "key": "users"}, 70),
        "github": ({"repo": REPO}, 1),
        "sql": ({"path": tmp_path / "shop.db", "query": "SELECT sum(n) FROM orders"}, 5),
        "file": ({"path": sheet, "column": "Sales"}, 900),
    }
    for kind, (options, value) in sources.items():
        page.goto(f"{dashboard.url}/datasources/form?kind={kind}")
        heard = len(stats.heard + github.heard)
        fill(page, _name=kind, **options)
        press(page, "Show what it reads")
        expect(page.locator("form")).to_contain_text("Nothing has been read or saved yet.")
        assert len(stats.heard + github.heard) == heard
        press(page, "Read it once")
        expect(page.locator("form")).to_contain_text(f"It is {value} now.")
        press(page, "Save")
    expect(page.get_by_role("link", name="Edit")).to_have_count(4)

    dims = "\n".join(f"{kind}:min:2,000" for kind in sources)
    add_goal(page, dashboard, text="Grow", dims=dims, deadline="2999-01-01")
    for kind, (_, value) in sources.items():
        expect(value_of(page, kind)).to_have_text(f"{value} as last observed")
    card = page.get_by_role("region", name="file")
    expect(card).to_contain_text("line 2 (May 2025), which has the latest date")

    sheet.rename(sheet := tmp_path / "b.csv").write_text("Month,Sales\nJun 2025,950\n")
    card.get_by_role("link", name="Change the data source").click()
    expect(page.locator("[name=path]")).to_have_value(str(tmp_path / "a.csv"))
    press(page, "Show what it reads")
    fill(page, path=sheet)
    press(page, "Save")  # what was changed since is shown first
    expect(page.locator("form .notice")).to_contain_text(str(sheet))
    assert barriers(page) == []
    press(page, "Save")
    expect(value_of(page, "file")).to_contain_text("950")

    page.get_by_text("Edit the goal").last.click()
    fill(page, text="Grow fast", deadline="")
    press(page, "Save")
    expect(page.locator(".eyebrow")).not_to_contain_text("deadline")
    page.get_by_role("button", name="Archive").first.click()
    expect(page.locator("h1")).to_have_text("Grow fast archived")
    press(page, "Restore")
    expect(page.locator("h1")).to_have_text("Grow fast waiting")
