"""A Chromium for Browser Use, with no cookie and with its sandbox on.

Left to start its own, Browser Use turns that sandbox off wherever it guesses that it is in Docker.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from operators.errors import OperatorError
from supervisor.agents.host.process import Clock, HostProgram, environment
from supervisor.errors import AgentError

_FLAGS = (
    *("--headless", "--remote-debugging-port=0", "--no-first-run", "--password-store=basic"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)


def find_chromium() -> str:
    if os.geteuid() == 0:
        raise AgentError(
            "Chromium's sandbox does not work for root, and Browser Use is not run without it.",
            "Run Coldframe as an ordinary user.",
        )
    try:
        with ThreadPoolExecutor(1) as pool:  # this thread may already hold a Playwright
            return pool.submit(_installed).result()
    except OperatorError as error:
        raise AgentError("Browser Use needs Chromium, and there is none.", error.remedy) from error


@contextmanager
def fresh_chromium(scratch: Path, clock: Clock) -> Iterator[str]:
    """The address of its debugging port. Raises AgentError, and as `clock` does."""
    argv = [find_chromium(), *_FLAGS, f"--user-data-dir={scratch}/profile", "about:blank"]
    announced = scratch / "profile" / "DevToolsActivePort"
    with closing(HostProgram(argv, scratch, {**environment(), "HOME": str(scratch)})) as browser:
        while not announced.exists() or "\n" not in announced.read_text():
            if browser.exit_code is not None:
                raise AgentError(
                    f"Chromium did not start, {browser.how_it_ended()}",
                    "Its sandbox needs user namespaces, or the package chromium-sandbox.",
                )
            clock.wait()
        yield f"http://127.0.0.1:{announced.read_text().split()[0]}"


def _installed() -> str:
    from operators.screen import find_browser, open_playwright  # slow to import, seldom needed

    with open_playwright() as playwright:
        return find_browser(playwright)
