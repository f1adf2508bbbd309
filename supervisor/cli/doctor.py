"""`coldframe doctor` and `coldframe setup`: what a cycle needs from this machine."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from rich.text import Text

from sandbox.engine import find_engine
from sandbox.errors import SandboxError
from sandbox.image import prepare_image
from sandbox.limits import MIB
from sandbox.sandbox import Sandbox
from supervisor.cli.terminal import Terminal
from supervisor.cycles.bench import open_sandbox
from supervisor.errors import EXPECTED, explain
from supervisor.models import serving
from supervisor.models.choice import choose_model
from supervisor.models.opening import open_model
from supervisor.settings import Settings
from supervisor.store.tables import new_id
from zencode.model import Prompt

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    remedy: str = ""
    needed: bool = True


def examine(settings: Settings, terminal: Terminal) -> bool:
    """Report each check. True if a cycle can run."""
    checks = [*_sandbox(settings, terminal), _browser(), _model(settings, terminal)]
    lines: list[Text] = []
    for check in checks:
        mark = (
            ("ok  ", "green")
            if check.ok
            else ("FAIL", "red")
            if check.needed
            else ("note", "yellow")
        )
        lines.append(Text.assemble(mark, f" {check.name:8}{check.detail}"))
        lines += [Text(f"{'':13}{check.remedy}")] if check.remedy else []
    healthy = all(check.ok for check in checks if check.needed)
    terminal.result({"ok": healthy, "checks": [asdict(check) for check in checks]}, *lines)
    return healthy


def prepare(settings: Settings, terminal: Terminal, model: str | None) -> None:
    with open_sandbox(settings, terminal) as sandbox:
        terminal.say(f"The sandbox is ready, on {sandbox.engine}.")
    if model and (choice := choose_model(settings, model)).origin == "served":
        serving.prepare(choice.name, settings.cache, terminal)
        terminal.say(f"{choice.name} is ready.")


def _sandbox(settings: Settings, terminal: Terminal) -> Iterator[Check]:
    stage = "engine"
    terminal.doing("Checking the sandbox")
    try:
        with find_engine(settings.docker_host) as engine:
            yield Check(stage, True, f"{engine} at {engine.url}")
            stage = "image"
            image = prepare_image(
                engine, settings.image, pull=settings.pull, cache=settings.cache, say=terminal.say
            )
            yield Check(stage, True, image[:19])
            stage = "limits"
            sandbox = Sandbox(engine, image, label=new_id())
            sandbox.verify()
            limits = sandbox.limits
            caps = f"{limits.cpus:g} CPU, {limits.memory // MIB} MB, {limits.processes} processes"
            yield Check(stage, True, f"seen from inside: no network, read-only root, {caps}")
    except SandboxError as error:
        yield Check(stage, False, *explain(error))


def _browser() -> Check:
    if path := next(filter(None, map(shutil.which, BROWSERS)), None):
        return Check("browser", True, path, needed=False)
    remedy = "Any browser shows the dashboard; the tests need `apt-get install chromium`."
    return Check("browser", False, "No Chromium is on the PATH.", remedy, needed=False)


def _model(settings: Settings, terminal: Terminal) -> Check:
    terminal.doing("Checking the model")
    try:
        choice = choose_model(settings)
        if choice.offer_gb:
            detail = f"No server is running. For your own targets Coldframe offers {choice.name}."
            return Check("model", True, detail, "The examples run on a small model that it serves.")
        if choice.origin != "served":
            with open_model(choice, settings, terminal) as model:
                greeting = Prompt([{"role": "user", "content": "Say hello."}], max_tokens=16)
                model.reply(greeting, terminal.should_stop)
        return Check("model", True, str(choice))
    except EXPECTED as error:
        return Check("model", False, *explain(error))
