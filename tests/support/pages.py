"""Using pages in a real browser."""

import sys
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.machine import missing

AXE = Path(sys.prefix, "tools/node_modules/axe-core/axe.min.js")

MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>"
expect.set_options(timeout=90_000)


@contextmanager
def signed_in(browser, dashboard):
    """A tab. A script error or a breach of the CSP fails the test."""
    complaints = []
    with closing(browser.new_context()) as context:
        tab = context.new_page()
        tab.set_default_timeout(90_000)
        tab.on("pageerror", lambda error: complaints.append(error))
        tab.on(
            "console", lambda line: "Security Policy" in line.text and complaints.append(line.text)
        )
        tab.goto(dashboard.link)
        yield tab
    assert complaints == []


def press(page, name):
    """Returns once the answer is there: the next page, or a refusal on this one."""
    page.get_by_role("button", name=name, exact=True).click()
    page.locator("html:not([data-sending])").wait_for(state="attached")
    page.wait_for_load_state()


def visit(page, dashboard, candidate):
    page.goto(f"{dashboard.url}/candidates/{candidate.id}")


def barriers(page):
    """What axe-core finds with every fold open, and whether a narrow window scrolls sideways."""
    page.evaluate(AXE.read_text() if AXE.exists() else missing("axe-core"))
    # A live part that is replaced while axe reads it would count as missing.
    page.evaluate("addEventListener('htmx:beforeSwap', event => event.preventDefault())")
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    found = []
    for scheme, width in (("light", 1280), ("dark", 375)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        run = "axe.run({preload: false, resultTypes: ['violations']}).then(r => r.violations)"
        found += [(scheme, one["id"], one["nodes"][0]["html"]) for one in page.evaluate(run)]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append((scheme, "wider than the window"))
    return found
