"""A running dashboard, and a signed-in HTTP client for it."""

import re
from contextlib import contextmanager
from functools import partial

import httpx2
from starlette.testclient import TestClient

from supervisor.runs.runner import Runner
from supervisor.web.app import create_app
from supervisor.web.auth import Auth
from supervisor.web.jobs import Jobs


@contextmanager
def in_process(home):
    """A signed-in client of the app itself. No schedule runs, so only requests change the home."""
    auth = Auth(1, lambda link: None)
    with Runner(home) as runner, Jobs() as jobs:
        app = create_app(home, runner, jobs, auth)
        with TestClient(app, "http://127.0.0.1:1", follow_redirects=False) as client:
            assert client.get(auth.link).status_code == 303
            yield client


class Dashboard:
    def __init__(self, cli, *flags, **env):
        self._serve = partial(cli.start, "serve", "--no-open", *flags, **env)
        self.process = self._serve("--port", "0")
        self.url = self.next_link().partition("/sign-in")[0]
        self.client = httpx2.Client(base_url=self.url, trust_env=False, timeout=120)
        assert self.client.get(self.link).status_code == 303
        self.spent_link = self.link
        self.next_link()

    def stop(self):
        self.process.kill()
        self.process.communicate()

    def start(self):
        """Again, on the same port. Nobody is signed in then."""
        self.process = self._serve("--port", self.url.rpartition(":")[2])
        self.next_link()

    def next_link(self):
        for line in self.process.stdout:
            if found := re.search(r"http://\S+", line):
                self.link = found[0]
                return self.link
        raise AssertionError(self.process.stderr.read())

    def post(self, path, **form):
        return self.client.post(path, data=form, headers={"Origin": self.url})

    def form(self, candidate):
        """The hidden fields of the candidate's Apply form."""
        html = self.client.get(f"/candidates/{candidate}").text
        return dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', html))

    def apply(self, candidate, **more):
        return self.post(f"/candidates/{candidate}/apply", **self.form(candidate) | more)
