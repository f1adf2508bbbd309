"""Hand a task to a repository's people, as an issue that is opened once."""

import hashlib
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import islice

from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.agents.remote.github_api import REPOSITORY, GitHub, GitHubError, Issue
from supervisor.errors import AgentError
from supervisor.models.waiting import pause
from supervisor.progress import Progress

_LONGEST_TITLE = 256
_LONGEST_TEXT = 65_000  # GitHub takes 65,536 characters, and the mark needs some
_LATELY_CLOSED = 100
_SETTLE_SECONDS = 2


class GitHubIssue(Agent):
    name = "github_issue"
    irreversible = True
    edits = False

    def check(self) -> None:
        if not REPOSITORY.fullmatch(self.settings.github_repo or ""):
            raise AgentError(
                "github_issue has no repository.", "Set COLDFRAME_GITHUB_REPO to owner/name."
            )
        if not self.settings.github_token:
            raise AgentError(
                "github_issue has no token.",
                "Set COLDFRAME_GITHUB_TOKEN to one that may write this repository's issues.",
            )

    def action(self, order: Order) -> str:
        return f'Open the issue "{_title(order)}" in {self.settings.github_repo}.'

    def work(self, order: Order, progress: Progress) -> Delivery:
        self.check()
        repo = self.settings.github_repo or ""
        try:
            with closing(GitHub(self.settings, repo, progress)) as github:
                progress.doing(f"Looking for this task among the issues of {repo}")
                if issue := _existing(github, order):
                    report = f"{repo}#{issue.number} ({issue.state}) already holds this task."
                else:
                    issue = _create(github, order, progress)
                    report = f"Opened {repo}#{issue.number}."
        except GitHubError as error:
            raise AgentError(str(error), error.remedy) from error
        return Delivery(report=report, text=issue.html_url)


def _existing(github: GitHub, order: Order) -> Issue | None:
    """The search lags, so it is trusted only with issues that were closed a while ago."""
    mark, title = _mark(order), _title(order).casefold()

    def marked(issues: Iterable[Issue]) -> Issue | None:
        return next((issue for issue in issues if mark in (issue.body or "")), None)

    for issue in github.issues(state="open"):
        if marked([issue]) or " ".join(issue.title.split()).casefold() == title:
            return issue
    closed = github.issues(state="closed", sort="updated")
    if found := marked(islice(closed, _LATELY_CLOSED)):
        return found
    with suppress(GitHubError):  # the rest of the list answers as well, only more slowly
        matches = github.search(f"{mark} in:body")
        if not matches.incomplete_results:
            return marked(matches.items)
    return marked(closed)


def _create(github: GitHub, order: Order, progress: Progress) -> Issue:
    text = order.text if len(order.text) <= _LONGEST_TEXT else f"{order.text[:_LONGEST_TEXT]} [cut]"
    try:
        return github.create(_title(order), f"{text}\n\nOpened by Coldframe. {_mark(order)}")
    except GitHubError as error:
        if error.refused:
            raise
        pause(_SETTLE_SECONDS, progress.should_stop)
        with suppress(GitHubError):
            if issue := _existing(github, order):
                return issue
        raise AgentError(
            f"It is not known whether the issue was opened. {error}",
            "Give the task again later: if the issue exists by then, it is found and not repeated.",
        ) from error


def _title(order: Order) -> str:
    return " ".join(order.title.split())[:_LONGEST_TITLE].strip() or f"Task {order.id}"


def _mark(order: Order) -> str:
    """One word, so that the search finds it. Another home may use the same id for another task."""
    return "task" + hashlib.sha256(f"{order.id}\n{_title(order)}".encode()).hexdigest()[:20]
