"""The `github` source and the `github_issue` agent, against GitHub's documented replies."""

import re
import time
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from sandbox.errors import Stopped
from supervisor.agents.agent import Order
from supervisor.agents.remote import github_api as client
from supervisor.agents.remote import github_issue
from supervisor.agents.remote.github_issue import GitHubIssue
from supervisor.errors import AgentError, Unobservable
from supervisor.goals.sources.github import GitHubCount
from supervisor.settings import Settings
from tests.support.github_server import REPO, TOKEN, GitHubServer, refusal
from tests.support.json_server import DROP, JsonServer, Watcher, reply
from tests.support.model_server import HANG, Raw

ORDER = Order("t1", "Speed up the basket", "It takes 3 s.")


@pytest.fixture
def github(monkeypatch, request):
    with closing(GitHubServer(getattr(request, "param", ""))) as server:
        monkeypatch.setenv("COLDFRAME_GITHUB_URL", server.url)
        monkeypatch.setenv("COLDFRAME_GITHUB_REPO", REPO)
        monkeypatch.setenv("COLDFRAME_GITHUB_TOKEN", TOKEN)
        yield server


@pytest.fixture
def pauses(monkeypatch):
    asked = []
    for module in (client, github_issue):
        monkeypatch.setattr(module, "pause", lambda seconds, _: asked.append(seconds))
    return asked


def read(**options):
    return GitHubCount(**options).read(SimpleNamespace(settings=Settings(), progress=Watcher()))


def work(order=ORDER, progress=None):
    return GitHubIssue(Settings()).work(order, progress or Watcher())


def told(kind, call, **options):
    with pytest.raises(kind) as raised:
        call(**options)
    return f"{raised.value} {raised.value.remedy}"


def used_up(seconds):
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time() + seconds)}
    return refusal(403, "API rate limit exceeded", headers)


@pytest.mark.parametrize("github", ["", "/api/v3"], indirect=True)
def test_issues_are_counted_over_pages_and_pull_requests_are_not(github):
    for n in range(330):
        state, labels = "closed" if n < 30 else "open", ["bug", "good first"][: n % 3]
        github.add("slow basket" if n % 2 else "other", state=state, labels=labels, pull=n >= 270)
    assert read().value == 240
    assert len(github.heard) == 3
    assert [read(state=state).value for state in ("closed", "all")] == [30, 270]
    assert read(labels="bug, good first").value == read(labels=["good first"]).value == 80
    assert read(query="slow").value == 120
    seen = read(query="slow", labels=["good first"], state="closed")
    assert seen.value == 5
    assert f'repo:{REPO} is:issue state:closed label:"good first" slow' in seen.evidence
    assert "#6 'slow basket'" in seen.advice


def test_a_public_repository_needs_no_token_and_may_have_no_issues(github, monkeypatch):
    monkeypatch.delenv("COLDFRAME_GITHUB_TOKEN")
    assert read().value == 0
    assert "authorization" not in github.heard[0].headers


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ([refusal(404, "Not Found")], "404 for octo/shop.*private one"),
        ([refusal(401, f"Bad credentials {TOKEN}")], r"\[key\].*COLDFRAME_GITHUB_TOKEN"),
        ([None, *[refusal(502, "Server Error")] * 3], "502.*later"),
        ([DROP] * 3, "does not answer"),
        ([Raw(200, "<html>")], "not as GitHub's API does"),
        ([reply(200, {})], "not as GitHub's API does"),
        ([refusal(429, "Slow down", {"retry-after": "1"})] * 4, "rate limit is used up"),
        ([reply(200, [], {"Link": '<?page=2>; rel="next"'})] * 2, "circle"),
    ],
)
def test_a_failed_answer_is_no_count(github, pauses, answers, words):
    for _ in range(150):
        github.add("A bug")
    github.before["list"] = list(answers)
    assert re.search(words, told(Unobservable, read))


def test_a_doubtful_search_is_no_count(github):
    pull = github.add("a", pull=True)
    foreign = github.add("b") | {"repository_url": f"{github.url}/repos/else/where"}
    for item in (pull, foreign):
        matches = {"total_count": 1, "incomplete_results": False, "items": [item]}
        github.before["search"] = [reply(200, matches)]
        assert "no issue of octo/shop" in told(Unobservable, read, query="a OR b")
    assert "cannot be searched" in told(Unobservable, read, repo="octo/private", query="a")
    github.incomplete = True
    assert "ran out of time" in told(Unobservable, read, query="a")


@pytest.mark.parametrize(
    "options",
    [{"repo": "shop"}, {"repo": "a/.."}, {"repo": "a/b?c"}, {"query": "is:pr"}, {"state": "new"}],
)
def test_wrong_options_are_refused(options):
    with pytest.raises(ValidationError):
        GitHubCount(**options)


def test_missing_settings_are_named_and_nobody_is_contacted(github, monkeypatch):
    for name in ("COLDFRAME_GITHUB_TOKEN", "COLDFRAME_GITHUB_REPO"):
        monkeypatch.delenv(name)
        assert name in told(AgentError, work)
    assert "COLDFRAME_GITHUB_REPO" in told(Unobservable, read)
    assert github.heard == []


def test_no_other_server_is_followed(github):
    with closing(JsonServer()) as other:
        for answer in (
            reply(200, [], {"Link": f'<{other.url}/issues?page=2>; rel="next"'}),
            refusal(301, "Moved", {"Location": other.url}),
        ):
            github.before["list"] = [answer, answer]
            assert "another server" in told(Unobservable, read)
            assert "another server" in told(AgentError, work)
        assert other.heard == github.posts == []


def test_short_rate_limits_are_waited_out_and_long_ones_explained(github, pauses):
    secondary = "You have exceeded a secondary rate limit"
    github.before["create"] = [
        refusal(403, secondary, {"retry-after": "7"}),
        refusal(403, secondary),
        used_up(-5),
    ]
    work()
    assert (pauses, len(github.issues)) == ([7, 60, 1], 1)
    github.before["list"] = [used_up(1830)]
    assert re.search("rate limit.*in 3[01] min", told(Unobservable, read))


def test_waiting_for_a_rate_limit_can_be_stopped(github):
    github.before["list"] = [used_up(80)]
    watcher = Watcher(lambda: bool(watcher.lines))
    with pytest.raises(Stopped):
        work(progress=watcher)
    assert "rate limit" in watcher.lines[0]
    assert github.posts == []


def test_an_issue_is_opened_as_the_person_was_asked(github):
    github.add(ORDER.title, pull=True)
    github.add(ORDER.title, state="closed")
    agent = GitHubIssue(Settings())
    assert (agent.irreversible, agent.edits) == (True, False)
    assert agent.action(ORDER) == 'Open the issue "Speed up the basket" in octo/shop.'
    delivery, issue = work(), github.issues[2]
    assert (delivery.text, delivery.report) == (issue["html_url"], "Opened octo/shop#3.")
    assert (issue["title"], issue["body"].splitlines()[0]) == (ORDER.title, ORDER.text)


def test_a_long_order_fits_and_a_renamed_repository_is_followed(github, monkeypatch):
    monkeypatch.setenv("COLDFRAME_GITHUB_REPO", "octo/old-name")
    order = Order("t1", "word " * 100, "x" * 100_000)
    assert work(order).text == work(order).text
    assert len(github.issues) == 1


def test_an_open_issue_with_the_title_is_not_repeated_however_old(github):
    old = github.add("speed up  the Basket", indexed=False)
    for _ in range(250):
        github.add("Another", indexed=False)
    assert work().text == old["html_url"]
    assert github.posts == []


@pytest.mark.parametrize("state", ["open", "closed"])
def test_an_order_given_again_is_found_while_the_search_lags(github, state):
    github.after["create"] = [HANG]
    with pytest.raises(Stopped):
        work(progress=Watcher(github.hanging.is_set))
    github.issues[0].update(title="Renamed by a maintainer", state=state)
    assert work().text == github.issues[0]["html_url"]
    assert len(github.posts) == 1
    assert work(replace(ORDER, title="Another home's first task")).report.startswith("Opened")


@pytest.mark.parametrize(("incomplete", "requests"), [(False, 3), (True, 5)])
def test_an_issue_closed_long_ago_is_searched_for(github, incomplete, requests):
    address = work().text
    github.issues[0]["state"] = "closed"
    for _ in range(250):
        github.add("Another", state="closed")
    github.incomplete, github.heard = incomplete, []
    assert work().text == address
    assert len(github.heard) == requests


@pytest.mark.parametrize("lost", [DROP, refusal(502, "Server Error"), Raw(201, '{"num')])
def test_a_create_without_an_answer_is_looked_up_and_never_sent_again(github, pauses, lost):
    github.before["create"] = [lost]
    assert "not known whether" in told(AgentError, work)
    assert (len(github.posts), github.issues) == (1, [])
    github.after["create"] = [lost]
    assert work().text == github.issues[0]["html_url"]
    assert (len(github.posts), len(github.issues)) == (2, 1)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (refusal(403, "Resource not accessible by personal access token"), "access to this"),
        (refusal(410, "Issues are disabled for this repo"), "Turn on issues"),
        (refusal(422, "Failed", errors=[{"field": "title", "code": "invalid"}]), "title: invalid"),
    ],
)
def test_a_refused_create_is_explained(github, answer, words):
    github.before["create"] = [answer]
    assert words in told(AgentError, work)
    assert len(github.posts) == 1
