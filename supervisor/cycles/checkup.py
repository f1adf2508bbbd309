"""Whether this machine has what a cycle needs, each part with its remedy."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from operators.errors import OperatorError
from operators.screen import open_screen
from sandbox.engine import find_engine
from sandbox.errors import SandboxError
from sandbox.image import prepare_image
from sandbox.limits import MIB
from sandbox.sandbox import Sandbox
from supervisor.errors import EXPECTED, explain
from supervisor.models.choice import as_examiner, as_scorer, choose_model
from supervisor.models.local.weights import local_weights
from supervisor.models.pool import ModelPool
from supervisor.models.trial import try_tools
from supervisor.progress import Progress
from supervisor.roles.coder import CODER
from supervisor.roles.examiner import EXAMINER
from supervisor.roles.run import model_of
from supervisor.settings import Settings
from supervisor.store.tables.core import new_id
from zencode.model import Prompt

_ONE_FILE = (
    "A night would work only on a target with one editable file. For any other, choose a model "
    "that calls tools, and turn on the server's parser for them."
)
# By the trial's outcome: whether a cycle can run, what the model did, and what follows from that.
_TRIALS = {
    "works": (True, "called a tool and used its result", "A night of cycles would work."),
    "no call": (True, "answered, but called no tool", _ONE_FILE),
    "result ignored": (True, "called a tool, but did not use its result", _ONE_FILE),
    "cut off": (
        False,
        "was cut off before it had answered",
        "A night would not work. Raise COLDFRAME_REPLY_TOKENS or the server's context size.",
    ),
    "empty": (
        False,
        "gave an empty reply",
        "A night would not work. Check that the server has a chat model loaded.",
    ),
}


@dataclass(frozen=True)
class MachineCheck:
    name: str
    ok: bool
    detail: str
    remedy: str = ""
    needed: bool = True


def check_sandbox(settings: Settings, progress: Progress) -> Iterator[MachineCheck]:
    stage = "engine"
    progress.doing("Checking the sandbox")
    try:
        with find_engine(settings.docker_host) as engine:
            yield MachineCheck(stage, True, f"{engine} at {engine.url}")
            stage = "image"
            image = prepare_image(
                engine, settings.image, pull=settings.pull, cache=settings.cache, say=progress.say
            )
            yield MachineCheck(stage, True, image[:19])
            stage = "limits"
            sandbox = Sandbox(engine, image, label=new_id())
            sandbox.verify()
            limits = sandbox.limits
            caps = f"{limits.cpus:g} CPU, {limits.memory // MIB} MB, {limits.processes} processes"
            yield MachineCheck(stage, True, f"seen from inside: no network, read-only root, {caps}")
    except SandboxError as error:
        yield MachineCheck(stage, False, *explain(error))


def check_browser() -> MachineCheck:
    try:
        with open_screen(None) as screen:
            screen.look()
    except OperatorError as error:
        return MachineCheck("browser", False, *explain(error), needed=False)
    return MachineCheck("browser", True, "Chromium starts and takes a screenshot", needed=False)


def check_model(settings: Settings, progress: Progress) -> MachineCheck:
    progress.doing("Checking the model")
    try:
        choice = choose_model(settings, model_of(CODER, settings))
        if choice.offer_gb and not local_weights(choice.name, settings.cache):
            remedy = (
                "Start a server such as Ollama, or enter one under Settings on the dashboard. "
                f"Otherwise a cycle offers to download {choice.name} ({choice.offer_gb:g} GB), "
                "and the examples run on a small model that Coldframe serves."
            )
            return MachineCheck("model", False, "No model is connected.", remedy, needed=False)
        if choice.origin == "served":
            return MachineCheck("model", True, str(choice), "It is started when a cycle needs it.")
        with ModelPool(settings, progress) as models:
            model, began = models.open(choice), time.monotonic()
            trial = try_tools(model, progress.should_stop)
        ok, words, remedy = _TRIALS[trial.outcome]
        how = " It wrote the call as text." if trial.as_text else ""
        detail = f"{choice}, {words} ({time.monotonic() - began:.1f} s).{how}"
        return MachineCheck("model", ok, detail, remedy)
    except EXPECTED as error:
        return MachineCheck("model", False, *explain(error))


def check_examiner(settings: Settings, progress: Progress) -> Iterator[MachineCheck]:
    """Nothing if the examiner uses the coder's model."""
    name = settings.examiner_model or settings.models.get(EXAMINER.name)
    if name or settings.examiner_base_url:
        own = as_examiner(settings).model_copy(update={"model": name, "models": {}})
        yield replace(check_model(own, progress), name="examiner")


def check_scoring_model(settings: Settings, progress: Progress) -> Iterator[MachineCheck]:
    """Nothing if scoring uses the coder's model. It need not call tools."""
    if not (settings.scoring_model or settings.scoring_base_url):
        return
    progress.doing("Checking the scoring model")
    try:
        choice = choose_model(own := as_scorer(settings), settings.scoring_model)
        if choice.origin != "served":
            with ModelPool(own, progress) as models:
                hello = Prompt([{"role": "user", "content": "Hello."}], max_tokens=16)
                models.open(choice).reply(hello, progress.should_stop)
        yield MachineCheck("scoring model", True, f"{choice}.")
    except EXPECTED as error:
        yield MachineCheck("scoring model", False, *explain(error))
