"""One repository on loopback, with the replies that GitHub documents for its REST API."""

import shlex
from urllib.parse import urlencode

from tests.support.json_server import JsonServer, reply

REPO = "octo/shop"
TOKEN = "github_pat_test0123"
_LISTS = (f"/repos/{REPO}/issues", "/repositories/7/issues")


def refusal(status, message, headers=None, **more):
    return reply(status, {"message": message, "status": str(status), **more}, headers)


class GitHubServer(JsonServer):
    """`before` and `after` map "list", "search" or "create" to answers that are given instead.

    One in `after` is given once the request was carried out. None stands for the usual answer.
    """

    def __init__(self, prefix=""):
        self.issues, self.before, self.after = [], {}, {}
        self.indexed, self.incomplete, self._prefix = 0, False, prefix
        super().__init__()
        self.url += prefix

    def add(self, title, *, state="open", body=None, labels=(), pull=False, indexed=True):
        number = len(self.issues) + 1
        issue = {
            "id": 1000 + number,
            "number": number,
            "title": title,
            "state": state,
            "body": body,
            "labels": [{"name": name} for name in labels],
            "html_url": f"https://github.example/{REPO}/issues/{number}",
            "repository_url": f"{self.url}/repos/{REPO}",
        }
        if pull:
            issue["pull_request"] = {"url": f"{self.url}/repos/{REPO}/pulls/{number}"}
        self.issues.append(issue)
        self.indexed = number if indexed else self.indexed
        return issue

    @property
    def posts(self):
        return [heard for heard in self.heard if heard.method == "POST"]

    def answer(self, heard):
        path = heard.path.removeprefix(self._prefix)
        kind = "create" if heard.method == "POST" else "search" if "search" in path else "list"
        if instead := (self.before.get(kind) or [None]).pop(0):
            return instead
        usual = self._usual(kind, path, heard)
        return (self.after.get(kind) or [None]).pop(0) or usual

    def _usual(self, kind, path, heard):
        given = heard.headers.get("authorization")
        if "user-agent" not in heard.headers:
            return refusal(403, "A User-Agent is required")
        if given != f"Bearer {TOKEN}" and (given or kind == "create"):
            return refusal(401, "Bad credentials")
        if path == "/search/issues":
            return self._search(heard.query)
        if path == "/repos/octo/old-name/issues":
            moved = f"{self.url}{_LISTS[1]}?{urlencode(heard.query)}"
            return refusal(307 if kind == "create" else 301, "Moved", {"Location": moved})
        if path not in _LISTS:
            return refusal(404, "Not Found")
        return self._create(**heard.body) if kind == "create" else self._list(heard.query)

    def _create(self, title, body):
        if not 0 < len(title) <= 256 or len(body) > 65_536:
            return refusal(422, "Validation Failed", errors=[{"field": "title", "code": "invalid"}])
        return reply(201, self.add(title, body=body, indexed=False))

    def _list(self, query):
        labels = query["labels"].split(",") if "labels" in query else []
        state = query.get("state", "open")
        found = [issue for issue in reversed(self.issues) if _fits(issue, state, labels)]
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        link = f'<{self.url}{_LISTS[1]}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        headers = {"Link": link} if page * size < len(found) else {}
        return reply(200, found[(page - 1) * size : page * size], headers)

    def _search(self, query):
        terms = shlex.split(query["q"])
        if f"repo:{REPO}" not in terms:
            return refusal(422, "Validation Failed", errors=[{"message": "It cannot be searched."}])
        labels = [term.removeprefix("label:") for term in terms if term.startswith("label:")]
        state = next((term[6:] for term in terms if term.startswith("state:")), "all")
        found = [
            issue
            for issue in self.issues[: self.indexed]
            if _fits(issue, state, labels)
            and not ("is:issue" in terms and "pull_request" in issue)
            and all(":" in t or t in f"{issue['title']} {issue['body']}".split() for t in terms)
        ]
        found = [] if self.incomplete else found
        counts = {"total_count": len(found), "incomplete_results": self.incomplete}
        return reply(200, counts | {"items": found[: int(query.get("per_page", 30))]})


def _fits(issue, state, labels):
    has = {label["name"] for label in issue["labels"]}
    return state in ("all", issue["state"]) and has >= set(labels)
