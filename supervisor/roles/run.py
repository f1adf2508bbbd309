"""Put a role to work: choose its model, show it what it may see, and count its tokens."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from quarantine.snapshot import Snapshot
from supervisor import roles
from supervisor.errors import SupervisorError, did_you_mean
from supervisor.roles.role import Material, Role
from supervisor.settings import Settings
from supervisor.targets.evaluator import VisibleEvaluator
from zencode.model import Model, Prompt, Reply
from zencode.session import AgentSetup, Ending, Session, Style, Transcript


@dataclass(frozen=True)
class RoleResult:
    snapshot: Snapshot  # as the agent left it
    ending: Ending
    replies: Sequence[Reply]
    tokens: int


def all_roles() -> list[Role]:
    files = (import_module(f"{roles.__name__}.{one.name}") for one in iter_modules(roles.__path__))
    return [thing for file in files for thing in vars(file).values() if isinstance(thing, Role)]


def model_of(role: Role, settings: Settings) -> str | None:
    """The name under [models]; None for the main model. Raises SupervisorError for a typo there."""
    known = [one.name for one in all_roles()] if settings.models else []
    for name in settings.models.keys() - set(known):
        remedy = did_you_mean(name, known) or f"The roles are: {', '.join(known)}."
        raise SupervisorError(f"The setting `models` names {name!r}, which is no role.", remedy)
    return settings.models.get(role.name)


def ask_role(
    role: Role,
    material: Material,
    model: Model,
    should_stop: Callable[[], bool],
    max_tokens: int | None = None,
) -> Reply:
    """One question in a fresh context, with no tool. Raises ModelError and PromptTooLong."""
    messages = [{"role": "user", "content": role.render(material)}]
    return model.reply(Prompt(messages, max_tokens=max_tokens), should_stop)


def run_role(
    role: Role,
    material: Material,
    setup: AgentSetup,
    evaluator: VisibleEvaluator,
    transcript: Transcript,
    *,
    start: Snapshot,
    style: Style,
    seed: int,
    follow_up: Callable[[Snapshot, Ending], str | None],
    editable: Sequence[str] = (),
    at_end: Callable[[Snapshot], None] = lambda _: None,
) -> RoleResult:
    """A conversation with ZenCode, in containers. Its evaluator has no hidden case to give away.

    After each turn that changed a file, `follow_up` gives the next message, or None to end.
    `editable` takes the place of the target's. `at_end` gets the files, also after a fault.
    """
    if role.gives != "change" or "source" not in role.sees:
        raise ValueError(f"The role {role.name} may not work on the source.")
    workspace = evaluator.workspace(start, editable)
    message: str | None = role.render(material)
    with Session(setup, workspace, transcript, seed) as session, ExitStack() as end:
        end.callback(lambda: at_end(workspace.snapshot))
        while message is not None:
            before = workspace.snapshot
            ending = session.send(message, style)
            has_changed = workspace.snapshot != before
            message = follow_up(workspace.snapshot, ending) if has_changed else None
    return RoleResult(workspace.snapshot, ending, session.replies, session.tokens)


def object_in(text: str) -> dict[str, Any] | None:
    """The last JSON object, since a model may repeat the question's example first."""
    found, position = None, 0
    while (position := text.find("{", position) + 1) > 0:
        with suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder(strict=False).raw_decode(text, position - 1)
            plain = json.dumps(value, ensure_ascii=False).encode(errors="replace")
            found, position = json.loads(plain.replace(b"\\u0000", b"")), end
    return found
