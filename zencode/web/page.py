"""Serve one page session at an address that cannot be guessed."""

import secrets
import socket
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import uvicorn
from fastapi import FastAPI, Form, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from zencode.page_session import BasePageSession

HOST = "localhost"  # the dashboard is 127.0.0.1, and cookies ignore ports
_HERE = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "templates"), autoescape=True, undefined=StrictUndefined
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; form-action 'none'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@contextmanager
def serving_page(page_session: BasePageSession, title: str, label: str = "") -> Iterator[str]:
    """Yields the page's URL. `label` says what is not live about it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else a reply waits 40 ms
        host, secret = f"{HOST}:{listener.getsockname()[1]}", secrets.token_urlsafe(16)
        app = _create_app(page_session, title, host, secret, label)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://{host}/{secret}/"
        finally:
            server.should_exit = True
            thread.join()


def _create_app(
    page_session: BasePageSession, title: str, host: str, secret: str, label: str = ""
) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.mount(f"/{secret}/static", StaticFiles(directory=_HERE / "static"))

    @app.middleware("http")
    async def gate(
        request: Request, call_next: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        foreign = request.method != "GET" and request.headers.get("origin") != f"http://{host}"
        if foreign or request.headers.get("host") != host:
            return PlainTextResponse("This request did not come from ZenCode's page.", 403)
        response = await call_next(request)
        response.headers.update(_HEADERS)
        return response

    @app.get(f"/{secret}/")
    def show() -> Response:
        state = page_session.state  # first: a page that says ready shows all that the work did
        html = _TEMPLATES.get_template("page.html").render(
            title=title,
            label=label,
            page_session=page_session,
            state=state,
            score=page_session.score,
            first=page_session.scores[page_session.start.hash],
            changed=list(page_session.workspace.snapshot.changes_from(page_session.start)),
        )
        return HTMLResponse(html.encode(errors="replace"))

    @app.post(f"/{secret}/")
    def press(
        button: Annotated[Literal["send", "stop", "check", "ship"], Form()],
        message: Annotated[str, Form(max_length=20_000)] = "",
    ) -> Response:
        if button == "send":
            page_session.send(message)
        else:
            {"stop": page_session.stop, "check": page_session.check, "ship": page_session.ship}[
                button
            ]()
        return show()

    return app
