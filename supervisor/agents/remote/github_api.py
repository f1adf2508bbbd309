"""As much of GitHub's REST API as it takes to list, search and open issues."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, TypeAdapter, ValidationError

from sandbox.errors import Stopped
from supervisor.errors import SupervisorError
from supervisor.models import urls
from supervisor.models.redact import redact, without_keys
from supervisor.models.waiting import pause, wait_for
from supervisor.progress import Progress
from supervisor.settings import Settings

T = TypeVar("T")

REPOSITORY = re.compile(r"[A-Za-z0-9][\w-]*/(?!\.+\Z)[\w.-]+", re.ASCII)
_PAUSES = (0.5, 2.0)  # before a read is tried again
_LONGEST_WAIT = 90  # the search's limit, and most secondary ones, pass within a minute
_MOST_WAITS = 3
_MOST_REDIRECTS = 3
_CHECK_URL = "Check COLDFRAME_GITHUB_URL; for GitHub Enterprise Server it ends in /api/v3."
_REMEDIES = {
    401: "Set COLDFRAME_GITHUB_TOKEN to a token that has not expired.",
    403: "Give COLDFRAME_GITHUB_TOKEN access to this repository's issues.",
    404: "Check the repository's name. A private one needs COLDFRAME_GITHUB_TOKEN to have access.",
    410: "Turn on issues in the repository's settings.",
    422: "Check the repository's name, the token's access to it, and any query.",
}


class GitHubError(SupervisorError):
    def __init__(self, message: str, remedy: str, *, refused: bool = False) -> None:
        super().__init__(message, remedy)
        self.refused = refused  # otherwise the request may have been carried out


class Issue(BaseModel, frozen=True):
    number: int
    title: str
    state: str
    html_url: str
    repository_url: str
    body: str | None = None
    pull_request: dict[str, Any] | None = None


class Matches(BaseModel, frozen=True):
    total_count: int
    incomplete_results: bool
    items: list[Issue]  # the first hundred


class GitHub:
    """One repository. Every method raises GitHubError, and Stopped."""

    def __init__(self, settings: Settings, repo: str, progress: Progress) -> None:
        self._url, self._repo, self._progress = settings.github_url, repo, progress
        self._token = settings.github_token.get_secret_value() if settings.github_token else None
        headers = {
            "Accept": "application/vnd.github+json",
            "User-Agent": "coldframe",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        trust_env = not urls.is_local(self._url)
        self._client = httpx2.Client(headers=headers, timeout=30, trust_env=trust_env)

    def close(self) -> None:
        self._client.close()

    def issues(self, **filters: str) -> Iterator[Issue]:
        """Fetched a page at a time. Unlike the search, this list does not lag."""
        url = self._at(f"repos/{self._repo}/issues", **filters)
        visited = set()
        while url not in visited:
            visited.add(url)
            response = self._ask("GET", url)
            page = self._read(response, list[Issue])
            yield from (issue for issue in page if issue.pull_request is None)
            if "next" not in response.links:
                return
            url = self._followed(response, response.links["next"]["url"])
        raise GitHubError(f"The pages of {self._repo}'s issues run in a circle.", _CHECK_URL)

    def search(self, query: str) -> Matches:
        url = self._at("search/issues", q=f"repo:{self._repo} is:issue {query}")
        return self._read(self._ask("GET", url), Matches)

    def create(self, title: str, body: str) -> Issue:
        url = f"{self._url}/repos/{self._repo}/issues"
        return self._read(self._ask("POST", url, {"title": title, "body": body}), Issue)

    def _at(self, path: str, **query: str) -> str:
        return str(httpx2.URL(f"{self._url}/{path}", params={**query, "per_page": "100"}))

    def _ask(self, method: str, url: str, payload: Any = None) -> httpx2.Response:
        """A write is sent again only after an answer which says that it was not carried out."""
        pauses = iter(_PAUSES if method == "GET" else ())
        moves = (301, 302, 307, 308) if method == "GET" else (307, 308)
        waits = redirects = 0
        while True:
            response = self._send(method, url, payload)
            if response is None or response.is_server_error:
                if (seconds := next(pauses, None)) is None:
                    raise self._explain(response)
                pause(seconds, self._progress.should_stop)
            elif response.is_success:
                return response
            elif response.status_code in moves and redirects < _MOST_REDIRECTS:  # it was renamed
                url = self._followed(response, response.headers.get("location", ""))
                redirects += 1
            elif (seconds := _limited_for(response)) is not None:
                waits += 1
                self._wait(seconds, waits)
            else:
                raise self._explain(response)

    def _send(self, method: str, url: str, payload: Any) -> httpx2.Response | None:
        if self._progress.should_stop():
            raise Stopped
        request = partial(self._client.request, method, url, json=payload)
        try:
            return wait_for(request, self._progress.should_stop)
        except (httpx2.RequestError, httpx2.InvalidURL):
            return None

    def _followed(self, response: httpx2.Response, link: str) -> str:
        with suppress(httpx2.InvalidURL, ValueError):
            if urls.same_origin(url := str(response.url.join(link)), self._url):
                return url
        raise GitHubError(
            f"{urls.address(self._url)} points to another server, which is not sent the token: "
            f"{self._quote(link)}",
            _CHECK_URL,
            refused=True,
        )

    def _wait(self, seconds: float, waits: int) -> None:
        if seconds > _LONGEST_WAIT or waits > _MOST_WAITS:
            more = "" if self._token else " With COLDFRAME_GITHUB_TOKEN set, the limit is higher."
            raise GitHubError(
                "GitHub's rate limit is used up.",
                f"Try again in {seconds // 60 + 1:.0f} min.{more}",
                refused=True,
            )
        self._progress.say(f"Waiting {seconds:.0f} s for GitHub's rate limit")
        pause(seconds, self._progress.should_stop)

    def _read(self, response: httpx2.Response, shape: type[T]) -> T:
        try:
            return TypeAdapter(shape).validate_json(without_keys(response.text, [self._token]))
        except ValidationError:
            raise GitHubError(
                f"{urls.address(self._url)} answered, but not as GitHub's API does: "
                f"{self._quote(response.text)}",
                _CHECK_URL,
            ) from None

    def _explain(self, response: httpx2.Response | None) -> GitHubError:
        if response is None:
            message = f"{urls.address(self._url)} does not answer."
            return GitHubError(message, "Check the connection and COLDFRAME_GITHUB_URL.")
        status, refused = response.status_code, not response.is_server_error
        return GitHubError(
            f"GitHub answered {status} for {self._repo}: {self._quote(_complaint(response))}",
            _REMEDIES.get(status, _CHECK_URL if refused else "Try again later."),
            refused=refused,
        )

    def _quote(self, text: str) -> str:
        return repr(redact(text, self._token)[:200])


def _limited_for(response: httpx2.Response) -> float | None:
    """The seconds to wait, by GitHub's rules; None if this is no rate limit."""
    if response.status_code not in (403, 429):
        return None
    after, reset = (response.headers.get(h, "") for h in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return int(after)
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0) + 1
    return 60 if response.status_code == 429 or "rate limit" in response.text.lower() else None


def _complaint(response: httpx2.Response) -> str:
    try:
        body = response.json()
        details = [
            error.get("message") or f"{error.get('field')}: {error.get('code')}"
            for error in body.get("errors", ())
        ]
        return "; ".join([body["message"], *details])
    except (ValueError, LookupError, TypeError, AttributeError):
        return response.text
