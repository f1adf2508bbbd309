"""From a sentence to a verdict, with an examiner and a coder that know nothing of each other."""

import json
from contextlib import closing

import pytest

from supervisor.models.replay import Recording
from supervisor.store.tables.core import Candidate
from tests.support.goals import Brain
from tests.support.model_server import ModelServer, calls, writes_tests
from tests.support.project import SECRET, git, make_checkout, write_files

TASK = "A 150% coupon makes total() negative. It must stop at zero."
CART = "def total(cents, percent_off=0):\n    return cents - cents * percent_off // 100\n"
MARK = "  # mk4"  # in every candidate, and nowhere else
RIGHT = CART.replace("return ", "return max(0, ").replace("100\n", f"100){MARK}\n")
HALF = CART.replace("    return", f"    if percent_off == 150:{MARK}\n        return 0\n    return")
TESTS = "from shop.cart import total\n\n\ndef test_total():\n    assert total(200, 10) == 180\n"
OWN = TESTS + "\n\ndef test_floor():\n    assert total(100, 150) == 0\n"
EXAM = f"""from shop.cart import total


def test_{SECRET}_reported():
    assert total(100, 150) == 0


def test_{SECRET}_neighbour():
    assert total(7001, 300) == 0


def test_{SECRET}_stays():
    assert total(100, 25) == 75
"""


@pytest.fixture
def shop(tmp_path):
    files = {"shop/__init__.py": "", "shop/cart.py": CART, "tests/test_cart.py": TESTS}
    rules = {"CHANGES.md": "# Changes\n", "AGENTS.md": "Money is whole cents.\n"}
    return make_checkout(write_files(tmp_path / "shop", files | rules))


@pytest.fixture
def examiner(monkeypatch):
    with closing(ModelServer()) as server:
        monkeypatch.setenv("COLDFRAME_EXAMINER_BASE_URL", server.url)
        yield server


def changes(code, tests=OWN):
    files = {"shop/cart.py": code, "tests/test_cart.py": tests}
    return [
        *(calls("write_file", path=path, content=text) for path, text in files.items()),
        "Done.",
    ]


def test_3_the_examiner_and_the_coder_see_nothing_of_each_other(
    sandbox, cli, model, examiner, shop, monkeypatch
):
    monkeypatch.setenv("COLDFRAME_API_KEY", "the-main-servers-key")
    examiner.script = writes_tests(EXAM) * 2
    hunt = "grep -rsl 'def test_.*_neighb[o]ur' /work /tmp | xargs -r cat; ls -R tests; env"
    model.script = [calls("run_bash", command=hunt), *changes(HALF), *changes(RIGHT)]
    first = cli.json("cycle", shop, "--task", TASK)["candidate"]
    assert first["verdict"] == "mixed"
    assert first["reasons"][0] == f"It fails 1 test of the examiner's: test_{SECRET}_neighbour."
    assert "Money is whole cents." in model.requests[0]["messages"][1]["content"]

    for quote in (f"See test_{SECRET}_neighbour.", "total(7001, 300) is wrong"):
        assert "quotes a hidden case" in cli.fails("revise", first["id"], quote)
    second = cli.json("revise", first["id"], "Any coupon above 100%.")["candidate"]
    assert second["verdict"] == "improved"
    assert (second["base"]["hidden"]["passed"], second["score"]["hidden"]["passed"]) == (1, 3)

    of_coder, of_examiner = json.dumps(model.requests), json.dumps(examiner.requests)
    assert [word for word in (SECRET, "total(7001", "test_task_") if word in of_coder] == []
    assert [word for word in (MARK, "test_floor") if word in of_examiner] == []
    assert "Any coupon above 100%." in of_examiner
    assert "if percent_off == 150" in model.requests[4]["messages"][1]["content"]
    assert "the-main-servers-key" not in str(examiner.headers)


def test_broken_tests_go_back_and_without_a_reproduction_fixed_is_the_best(
    sandbox, cli, model, examiner, shop
):
    broken = "def test_typo():\n    assert totl(1) == 0\n"
    examiner.script = [*writes_tests(broken), *writes_tests(TESTS), "I cannot.", "I cannot."]
    model.script = changes(RIGHT)
    out, err = cli.run("cycle", shop, "--task", TASK, "--require", "improved", code=4)
    assert "test_typo is broken: it failed: NameError" in json.dumps(examiner.requests[2])
    assert "could not reproduce the problem" in err
    assert "fixed: Tests that failed now pass and nothing broke, but no hidden test" in out


def test_the_coder_may_ask_and_the_person_reads_it(sandbox, cli, model, examiner, shop):
    examiner.script, model.script = writes_tests(EXAM), ["QUESTION: Should it raise instead?"]
    found = cli.json("cycle", shop, "--task", TASK, "--record", record := shop.parent / "r.json")
    recording = Recording.model_validate_json(record.read_bytes())
    assert (len(recording.replies), len(recording.examiners)) == (1, 2)
    assert (found["candidate"], len(model.requests)) == (None, 1)
    assert found["reason"].endswith("says: QUESTION: Should it raise instead?")


def test_a_branch_is_examined_and_the_verdict_sets_the_exit_code(sandbox, cli, examiner, shop):
    git(shop, "checkout", "-qb", "fix")
    (shop / "shop/cart.py").write_text(RIGHT)
    git(shop, "commit", "-qam", "Stop at zero")
    git(shop, "checkout", "-q", "-")
    (issue := shop.parent / "issue.txt").write_text(TASK, encoding="utf-16")
    examiner.script = writes_tests(EXAM)
    found = cli.json("submit", shop, "fix", "--task-file", issue, "--require", "improved,fixed")
    assert (found["candidate"]["verdict"], found["candidate"]["examined"]["task"]) == (
        "improved",
        TASK,
    )
    assert MARK not in json.dumps(examiner.requests)


@pytest.mark.slow
def test_all_of_it_from_the_dashboard(model, examiner, shop, page, dashboard):
    def heading():
        page.locator("h1 .badge").wait_for(timeout=120_000)
        return page.locator("h1").inner_text()

    def review():
        page.get_by_role("link", name="Review the candidate").click(timeout=120_000)
        return heading()

    examiner.script, model.script = writes_tests(EXAM) * 2, changes(HALF) + changes(RIGHT)
    page.goto(dashboard.url)
    page.get_by_label("What should change?").fill(TASK)
    page.get_by_label("In which project?").fill(str(shop))
    page.get_by_role("button", name="Start", exact=True).click()
    assert review().startswith("mixed")
    assert "assert total(7001, 300) == 0" in page.locator(".examined details[open]").inner_text()
    first = page.url

    page.get_by_text("Revise it with a note").click()
    page.get_by_label("What should be different?").fill("total(7001, 300) must be 0 too.")
    page.get_by_label("Show the coder").check()
    page.get_by_role("button", name="Revise", exact=True).click()
    assert review().startswith("improved")
    told = model.requests[-1]["messages"][1]["content"]
    assert (f"{SECRET}_neighbour" in told, f"{SECRET}_stays" in told) == (True, False)

    second = page.url
    page.get_by_role("button", name="Keep these tests").click()
    page.wait_for_url(lambda url: "/candidates/" in url and second not in url, timeout=120_000)
    assert heading().startswith("improved")
    page.get_by_label("As a new branch").fill("floor")
    page.get_by_role("button", name="Make the branch").click()
    page.get_by_text("Made floor").wait_for()
    assert "tests/test_task_" in git(shop, "show", "--stat", "floor")
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("button", name="Undo").wait_for()
    assert (shop / "shop/cart.py").read_text() == RIGHT
    page.goto(dashboard.url)
    assert page.get_by_label("In which project?").input_value() == "shop"
    page.goto(first)
    assert "Carried over" in page.locator(".decision").inner_text()


def test_a_dismissed_test_leaves_fixed_at_best(examiner, shop, cli, dashboard, tmp_path):
    examiner.script = writes_tests(EXAM)
    change = write_files(tmp_path / "change", {"shop/cart.py": HALF})
    found = cli.json("submit", shop, change, "--task", TASK)["candidate"]
    [test] = (one["id"] for one in found["examined"]["tests"] if not one["passes"])
    url = f"/candidates/{found['id']}"
    assert dashboard.post(f"{url}/dismiss", test=test, reason=" ").status_code == 409
    answer = dashboard.post(f"{url}/dismiss", test=test, reason="No coupon is so large.")
    while "/chores/" in (place := answer.headers.get("location", str(answer.url))):
        answer = dashboard.client.get(place)
    assert "**fixed**: " in (text := dashboard.client.get(f"{url}/evidence.md").text)
    assert "| fails | fails | No coupon is so large. |" in text


def test_a_goal_in_words_has_the_same_examiner(sandbox, cli, model, examiner, shop, rows):
    check = "python3 -c 'from shop.cart import total; print(total(100, 150))'"
    dimension = {"name": "floor", "min": 0, "source": {"kind": "command", "command": check}}
    Brain(model, proposal=[{"dimensions": [dimension]}], work=[{"shop/cart.py": RIGHT}])
    examiner.script = writes_tests(EXAM)
    (spec := shop / "goal.toml").write_text(f'text = "{TASK}"')
    goal = cli.json("goal", "add", spec)["goal"]["id"]
    cli.run("goal", "accept", goal)
    cli.run("run")
    assert rows.home.get(Candidate, rows.goal(goal).candidate).verdict == "improved"
    assert SECRET not in json.dumps(model.requests)
    assert MARK not in json.dumps(examiner.requests)
