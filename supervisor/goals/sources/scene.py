"""What a source may use while it is read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from quarantine.snapshot import Snapshot
from supervisor.errors import Unobservable
from supervisor.progress import Progress
from supervisor.settings import Settings

if TYPE_CHECKING:
    from supervisor.targets.evaluator import Evaluator


@dataclass(frozen=True)
class Version:
    """One version of the goal's target, and what can run it."""

    snapshot: Snapshot
    bench: "Evaluator"
    is_applied: bool = False  # only then may the hidden cases be run


@dataclass(frozen=True)
class Scene:
    settings: Settings
    progress: Progress
    ask_model: Callable[[str], dict[str, Any] | None] = lambda _: None
    target: Version | None = None
    entered: str | None = None  # by the person, since the last observation

    @property
    def version(self) -> Version:
        if not self.target:
            raise Unobservable("This source measures a target.", "Give the goal a --target.")
        return self.target
