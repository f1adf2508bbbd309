"""Goals on the dashboard, in a real browser."""

from playwright.sync_api import expect

from supervisor.targets.registry import add_target
from tests.support.goals import Brain
from tests.support.pages import MARKUP, press
from tests.support.project import HALF, RIGHT


def test_a_goal_is_added_run_reviewed_and_completed_by_apply(model, page, home, project, dashboard):
    task = {"title": f"Fix {MARKUP}", "task": "Look at shout."}
    Brain(model, work=[{"shout.py": HALF}, {"shout.py": RIGHT}], task=[task])
    add_target(home, project)
    page.get_by_role("link", name="Goals").click()
    page.get_by_role("link", name="Add a goal").click()
    page.get_by_label("What should become true").fill("Shout well")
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
