"""The dashboard's pages, from the app itself and without a browser."""

import re

from corpus.examined import Examined, ExaminerTest
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.tables.core import Candidate
from supervisor.targets.built_in import SHIPPED
from tests.support.dashboard import in_process
from tests.support.stored import files_in


def test_an_example_that_was_never_used_is_shown_without_being_copied(rows):
    with in_process(rows.home) as client:
        for name in SHIPPED:
            assert "<h2>coldframe.toml</h2>" in client.get(f"/targets/{name}").text, name
    assert files_in(rows.home) == {}


def test_the_examiners_tests_are_no_hidden_cases_of_the_target(review):
    scoring = newest_scoring(review.home, review.candidate)
    tests = [
        ExaminerTest(id=f"t.py::{n}", code="", failed_before=n > 0, passes=True, outcome="")
        for n in range(3)
    ]
    evidence = evidence_of(scoring).model_dump() | {
        "base": {"visible": {"passed": 6, "total": 7}, "hidden": {"passed": 1, "total": 3}},
        "score": {"visible": {"passed": 7, "total": 7}, "hidden": {"passed": 3, "total": 3}},
        "examined": Examined(task="Shout.", model="m", tests=tests).model_dump(),
    }
    review.home.update(scoring, evidence=evidence)
    with in_process(review.home) as client:
        assert "Hidden cases, kept from" in client.get(f"/candidates/{review.candidate}").text
        today = client.get("/targets/shout").text
        review.apply()
        assert "6 of 7 pass" in today
        assert "Visible cases that pass" in client.get("/").text
        assert "hidden cases" not in (today + client.get("/targets/shout").text).lower()


def test_an_applied_task_is_credited_with_the_examiners_tests(review):
    scoring = newest_scoring(review.home, review.candidate)
    test = ExaminerTest(id="t.py::a", code="", failed_before=True, passes=True, outcome="")
    evidence = evidence_of(scoring).model_dump() | {
        "base": {"visible": {"passed": 7, "total": 7}, "hidden": {"passed": 0, "total": 1}},
        "score": {"visible": {"passed": 7, "total": 7}, "hidden": {"passed": 1, "total": 1}},
        "examined": Examined(task="Shout.", model="m", tests=[test]).model_dump(),
    }
    review.home.update(scoring, evidence=evidence)
    review.apply()
    with in_process(review.home) as client:
        overview = client.get("/").text
    assert ("1 more" in overview, "100%" in overview) == (True, False)


def test_a_list_shows_a_headlines_code_as_code_also_where_it_is_cut(review):
    headline = f"It calls `<b>()`, and the guard `pytest {'-k word ' * 30}` failed."
    review.home.update(review.home.get(Candidate, review.candidate), headline=headline)
    with in_process(review.home) as client:
        for address in ("/", "/candidates", "/inbox", "/targets/shout"):
            row = re.search(r"It calls .*</td>", client.get(address).text)[0]
            assert row.startswith("It calls <code>&lt;b&gt;()</code>, and the guard <code>pytest")
            assert row.endswith("...</code></td>")


def test_a_form_sent_without_the_script_and_signed_out_leaves_nothing_to_reload(review):
    with in_process(review.home) as client:
        client.cookies.clear()
        page = f"http://127.0.0.1:1/candidates/{review.candidate}"
        headers = {"Origin": "http://127.0.0.1:1", "Referer": page, "Sec-Fetch-Mode": "navigate"}
        answer = client.post(f"{page}/reject", headers=headers)
    assert (answer.headers["location"], review.state()) == (page, "waiting")


def finished(client, path, **form):
    """The page that a form's job ends with."""
    answer = client.post(path, data=form, headers={"Origin": "http://127.0.0.1:1"})
    while answer.is_redirect or "data-job" in answer.text:
        answer = client.get(answer.headers.get("location") or answer.url)
    return answer.text.partition("<main")[2]


def test_a_task_on_a_missing_folder_is_told_so(client, tmp_path):
    said = finished(client, "/tasks", task="Shout.", target=f"{tmp_path}/typo")
    assert f"There is no folder {tmp_path}/typo." in said
    assert "coldframe init" not in said


def test_a_task_without_a_model_is_offered_a_download_and_keeps_its_words(review, monkeypatch):
    monkeypatch.setattr("supervisor.cycles.plan.local_weights", lambda *_: None)
    with in_process(review.home) as client:
        offer = finished(client, "/tasks", task="Be <loud>.", target="shout")
        revision = finished(client, f"/candidates/{review.candidate}/revise", note="Louder.")
    assert ("Download and start" in offer, "Download and start" in revision) == (True, True)
    assert 'name="note" value="Louder."' in revision
    assert 'name="task" value="Be &lt;loud&gt;."' in offer


def test_a_target_whose_folder_is_gone_offers_no_cycle_and_no_current_verdict(review, tmp_path):
    review.project.rename(tmp_path / "moved")
    with in_process(review.home) as client:
        overview = client.get("/").text
    assert "/targets/shout/cycles" not in overview
    assert "out of date" in overview
