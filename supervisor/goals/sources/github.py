"""The number of a repository's issues."""

import re
from contextlib import closing
from typing import Any, Literal

from pydantic import Field, field_validator

from supervisor.agents.remote.github_api import REPOSITORY, GitHub, GitHubError, Issue
from supervisor.errors import Unobservable
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source

_WIDENS = re.compile(r"(?<![\w-])((repo|org|user):|(is|type):(pr|pull-request)\b)", re.IGNORECASE)
_NAMED = 10


class GitHubCount(Source, frozen=True):
    kind = "github"

    repo: str | None = Field(default=None, description="owner/name, or else COLDFRAME_GITHUB_REPO")
    state: Literal["open", "closed", "all"] = Field(default="open", description="Which issues")
    labels: tuple[str, ...] = Field(default=(), description="Labels that an issue must all have")
    query: str = Field(default="", description="More terms, in GitHub's search syntax")

    @field_validator("repo")
    @classmethod
    def _is_a_repository(cls, repo: str | None) -> str | None:
        if repo and not REPOSITORY.fullmatch(repo):
            raise ValueError("it should be owner/name")
        return repo

    @field_validator("labels", mode="before")
    @classmethod
    def _split(cls, labels: Any) -> Any:
        if isinstance(labels, str):
            return [label.strip() for label in labels.split(",") if label.strip()]
        return labels

    @field_validator("query")
    @classmethod
    def _only_narrows(cls, query: str) -> str:
        if _WIDENS.search(query):
            raise ValueError("it can only narrow the issues of `repo`")
        return query.strip()

    def describe(self) -> str:
        repo = self.repo or "the repository in COLDFRAME_GITHUB_REPO"
        return f"the number of issues in {repo} {self._terms()}".strip()

    def read(self, scene: Scene) -> Seen:
        repo = self.repo or scene.settings.github_repo or ""
        if not REPOSITORY.fullmatch(repo):
            raise Unobservable(
                f"{repo!r} is not a repository's name." if repo else "No repository is named.",
                "Set the source's `repo`, or COLDFRAME_GITHUB_REPO, to owner/name.",
            )
        # The list cannot filter by a label that holds a comma.
        searched = self.query or any("," in label for label in self.labels)
        try:
            with closing(GitHub(scene.settings, repo, scene.progress)) as github:
                count, issues = self._search(github, repo) if searched else self._list(github)
        except GitHubError as error:
            raise Unobservable(str(error), error.remedy) from error
        named = "".join(f"\n- #{issue.number} {issue.title!r}" for issue in issues[:_NAMED])
        return Seen(
            float(count),
            evidence=f"GitHub counts {count} for: repo:{repo} is:issue {self._terms()}".strip(),
            advice=named and f"Among them, as their authors titled them:{named}",
        )

    def _list(self, github: GitHub) -> tuple[int, list[Issue]]:
        filters = {"labels": ",".join(self.labels)} if self.labels else {}
        # An issue that is opened meanwhile pushes another onto the next page too.
        issues = {issue.number: issue for issue in github.issues(state=self.state, **filters)}
        return len(issues), list(issues.values())

    def _search(self, github: GitHub, repo: str) -> tuple[int, list[Issue]]:
        matches = github.search(self._terms())
        if matches.incomplete_results:
            raise Unobservable(
                f"GitHub's search of {repo} ran out of time, so its count may be too low.",
                "Try again, or narrow the query.",
            )
        for issue in matches.items:  # an OR can reach past the qualifiers before it
            ours = issue.repository_url.lower().endswith(f"/{repo.lower()}")
            if issue.pull_request is not None or not ours:
                raise Unobservable(
                    f"The query also matches {issue.html_url}, which is no issue of {repo}.",
                    "Put parentheses around an OR, and check the repository's name.",
                )
        return matches.total_count, matches.items

    def _terms(self) -> str:
        state = [] if self.state == "all" else [f"state:{self.state}"]
        labels = ['label:"{}"'.format(label.replace('"', r"\"")) for label in self.labels]
        return " ".join([*state, *labels, self.query]).strip()
