"""`coldframe serve`: listen on loopback, and take up what a crash left unfinished."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

import uvicorn

from supervisor.errors import EXPECTED, SupervisorError, explain
from supervisor.queue.run import take_up_night
from supervisor.runs.ownership import unfinished
from supervisor.runs.runner import Runner
from supervisor.runs.schedule import scheduling
from supervisor.store.home import Home
from supervisor.targets.registry import list_targets
from supervisor.targets.state import source_lock
from supervisor.web.address import announced
from supervisor.web.app import create_app
from supervisor.web.auth import Auth
from supervisor.web.jobs import Jobs
from supervisor.web.pages.cycle import go_on

DEFAULT_PORT = 8377


def serve_dashboard(
    home: Home,
    port: int | None,
    *,
    open_browser: bool,
    auth_for: Callable[[int, Callable[[str], None]], Auth] = Auth,
    takes_up_work: bool = True,
) -> None:
    with _listen(port) as listener, Runner(home) as runner, Jobs() as jobs:
        # Else a page's body waits 40 ms for the browser to acknowledge its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        auth = auth_for(port, lambda link: _print(f"Signed in. For another browser: {link}"))
        # No access log: it would hold the sign-in token.
        config = uvicorn.Config(
            create_app(home, runner, jobs, auth),
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=5,
        )
        work = _taking_up_work(home, runner) if takes_up_work else nullcontext()
        with work, announced(home, port), suppress(KeyboardInterrupt):
            _print(
                f"The dashboard is running; Ctrl-C ends it. Sign in with this link:\n{auth.link}"
            )
            if open_browser and (sys.platform == "darwin" or _has_screen()):
                threading.Thread(target=webbrowser.open, args=(auth.link,), daemon=True).start()
            uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise SupervisorError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}.",
            "Choose another with --port; 0 picks a free one.",
        ) from error


@contextmanager
def _taking_up_work(home: Home, runner: Runner) -> Iterator[None]:
    for target in list_targets(home):
        with _reported(), source_lock(home, target.name):
            pass
    for cycle, status in unfinished(home):
        if status == "interrupted":
            with _reported():
                go_on(home, runner, cycle)
    with _reported():
        take_up_night(home, runner)
    with scheduling(home, runner):
        yield


@contextmanager
def _reported() -> Iterator[None]:
    """One target's trouble must not keep the dashboard from starting."""
    try:
        yield
    except EXPECTED as error:
        print("Warning:", *explain(error), file=sys.stderr)


def _has_screen() -> bool:
    """Without one, `webbrowser` would spend the link on a browser in this terminal."""
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def _print(text: str) -> None:
    with suppress(OSError):  # whoever read the first link may have closed the pipe
        print(text, flush=True)
