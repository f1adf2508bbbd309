"""`coldframe serve --demo`: every page is labelled, and no button starts any work."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from fastapi import Request, Response

from supervisor.web.auth import Auth
from supervisor.web.demo.page_session import RecordedSession
from supervisor.web.demo.sample import sample_home
from supervisor.web.rendering import SAMPLE, problem
from supervisor.web.server import serve_dashboard
from zencode.web.page import serving_page

_ALLOWED = re.compile(r"/candidates/\w+/(apply|undo|reject|forget)|/goals/\w+/(pause|resume)")


def serve_demo(port: int | None, *, open_browser: bool) -> None:
    with (
        sample_home() as home,
        RecordedSession(home) as page_session,
        serving_page(page_session, page_session.title, "Sample data") as page,
    ):
        auth = partial(DemoAuth, page)
        serve_dashboard(home, port, open_browser=open_browser, auth_for=auth, takes_up_work=False)


class DemoAuth(Auth):
    def __init__(self, page: str, port: int, on_new_link: Callable[[str], None]) -> None:
        super().__init__(port, on_new_link)
        self._page = page

    async def __call__(
        self, request: Request, call_next: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        async def if_allowed(request: Request) -> Response:
            if request.method != "POST" or _ALLOWED.fullmatch(request.scope["path"]):
                return await call_next(request)
            return problem(
                409,
                "The demo has no engine and no model, so this button does nothing here.",
                "Apply, Undo and Reject work. For the rest, run `make run` or `coldframe serve`.",
                "/",
            )

        SAMPLE.set(self._page)  # each request has a context of its own
        return await super().__call__(request, if_allowed)
