"""A headless browser that can reach one origin, seen as pixels and worked by mouse and keys."""

import base64
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from playwright.sync_api import CDPSession, Page, Playwright, sync_playwright
from playwright.sync_api import Error as BrowserFault

from operators.coordinates import SIZE, Point, Size
from operators.errors import OperatorError
from sandbox.tether import inherited

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_SCROLLS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
# Wait for a frame in which nothing moved. The caret is hidden, or its blinking would be a change.
_SETTLE = """async most => {
  if (!document.adoptedStyleSheets.some(sheet => sheet.hidesCaret)) {
    const sheet = Object.assign(new CSSStyleSheet(), {hidesCaret: true});
    sheet.replaceSync("* { caret-color: transparent !important }");
    document.adoptedStyleSheets.push(sheet);
  }
  let moved;
  const note = () => moved = true, changes = new MutationObserver(note);
  const all = {subtree: true, childList: true, attributes: true, characterData: true};
  changes.observe(document, all);
  addEventListener("scroll", note, true);
  const deadline = performance.now() + most;
  do {
    moved = document.getAnimations().some(animation => animation.playState === "running");
    await new Promise(done => { requestAnimationFrame(done); setTimeout(done, most); });
  } while (moved && performance.now() < deadline);
  changes.disconnect();
  removeEventListener("scroll", note, true);
  return document.querySelector("[aria-busy=true]") === null;
}"""
_LONGEST_SETTLE_MS = 300
_LONGEST_BLANK_SECONDS = 20


@dataclass(frozen=True)
class Screen:
    """Points are pixels of the screenshot. What the host reads from the page stays with it."""

    page: Page
    size: Size
    zoom: int

    def look(self) -> bytes:
        """A PNG. Between two pages there is nothing to take, so it waits for the next."""
        deadline = time.monotonic() + _LONGEST_BLANK_SECONDS
        while time.monotonic() < deadline:
            with suppress(BrowserFault):
                return self._capture()
            self.rest(0.05)  # raises if the browser has gone
        return self._capture()

    def settle(self) -> bool:
        """Wait briefly for the page to stand still. False if it is busy, or on its way out."""
        try:
            return bool(self.page.evaluate(_SETTLE, _LONGEST_SETTLE_MS))
        except BrowserFault as fault:
            if "navigation" not in fault.message:
                raise
            return False

    def is_busy(self) -> bool:
        return self.page.locator("[aria-busy=true]").count() > 0

    def rest(self, seconds: float) -> None:
        self.page.wait_for_timeout(seconds * 1000)

    def click(self, point: Point, times: int = 1) -> None:
        self.page.mouse.click(point[0] / self.zoom, point[1] / self.zoom, click_count=times)

    def find(self, label: str) -> Point | None:
        """The middle of the one control, or else the one text, that says `label`."""
        page = self.page
        controls = page.get_by_role("button", name=label).or_(
            page.get_by_role("textbox", name=label)
        )
        for found in (controls, page.get_by_text(label, exact=True).filter(visible=True)):
            if found.count() == 1 and (box := found.bounding_box()):
                x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
                return x * self.zoom, y * self.zoom
        return None

    def type(self, text: str) -> None:
        self.page.keyboard.type(text)

    def press(self, keys: str) -> bool:
        """False if there is no such key."""
        try:
            self.page.keyboard.press(keys)
        except BrowserFault as fault:
            if "Unknown key" not in fault.message:
                raise
            for modifier in ("Control", "Shift", "Alt", "Meta"):  # or it would stay down
                self.page.keyboard.up(modifier)
            return False
        return True

    def scroll(self, direction: str) -> None:
        step = self.size[1] / self.zoom / 3
        self.page.mouse.wheel(*(sign * step for sign in _SCROLLS[direction]))

    def _capture(self) -> bytes:
        """Playwright's own screenshot takes twice as long, to make it a fifth smaller."""
        if self.zoom != 1:  # only Playwright's own session knows of the zoom
            return self.page.screenshot()
        shot = self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return base64.b64decode(shot["data"])

    @cached_property
    def _devtools(self) -> CDPSession:
        return self.page.context.new_cdp_session(self.page)


@contextmanager
def open_playwright() -> Iterator[Playwright]:
    """Raises OperatorError."""
    try:
        playwright = sync_playwright().start()
    except Exception as fault:  # Playwright has no class for a driver that dies
        raise OperatorError(
            f"Playwright's driver did not start: {fault}",
            "`playwright --version` shows why. On a slim system, install the package libatomic1.",
        ) from fault
    try:
        yield playwright
    finally:
        playwright.stop()


def find_browser(playwright: Playwright) -> str:
    own = playwright.chromium.executable_path
    if (
        path := own
        if os.path.exists(own)
        else next(filter(None, map(shutil.which, _BROWSERS)), None)
    ):
        return path
    raise OperatorError(
        "The operators need Chromium, and there is none.",
        "Run `sudo apt-get install -y chromium`, or `playwright install chromium`.",
    )


@contextmanager
def open_screen(url: str | None, size: Size = SIZE, zoom: int = 1) -> Iterator[Screen]:
    """A fresh browser, with no cookie, at `url` on this machine. Raises OperatorError."""
    # The rule binds all of the browser's traffic, redirects and sockets included, which routing
    # requests would not. It matches addresses as well as names.
    own = urlsplit(url or "")
    allowed = f"MAP {own.netloc} 127.0.0.1:{own.port}, " if url else ""
    try:
        with open_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=find_browser(playwright),
                args=[f"--host-resolver-rules={allowed}MAP * ~NOTFOUND", "--no-proxy-server"],
                env={**inherited(prefixes=("XDG_", "FONTCONFIG_"))},
                handle_sigint=False,
            )
            try:
                page = browser.new_context(
                    viewport={"width": size[0] // zoom, "height": size[1] // zoom},
                    device_scale_factor=zoom,
                    accept_downloads=False,
                    service_workers="block",
                ).new_page()
                page.on("popup", lambda popup: popup.close())
                page.goto(url or "about:blank")
                yield Screen(page, size, zoom)
            finally:
                with suppress(BrowserFault):
                    browser.close()
    except BrowserFault as fault:
        raise OperatorError(
            f"The operator's browser failed: {fault.message.splitlines()[0]}",
            "Check it with `coldframe doctor`, then try again.",
        ) from fault
