"""The interface of every agent: an order goes in, and a delivery comes out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from quarantine.snapshot import Snapshot
from supervisor.progress import Progress
from supervisor.settings import Settings


@dataclass(frozen=True)
class Order:
    id: str  # the task's, and the same if it is given again after a crash
    title: str  # one line
    text: str  # all that the agent needs to know, and nothing from a hidden case
    files: Snapshot | None = None  # None when the work is not on a source
    editable: Sequence[str] = ()  # globs
    seconds: float = 1800
    tokens: int = 200_000


@dataclass(frozen=True)
class Delivery:
    report: str = ""  # the agent's own account. It is recorded, and decides nothing.
    files: Snapshot | None = None  # the order's files, as the agent left them
    text: str = ""  # work that is text, or the address of what it made. It goes to the inbox.
    tokens: int = 0
    failure: str = ""  # why it gave up, ran out of time or crashed


class Agent(ABC):
    name: ClassVar[str]

    irreversible: ClassVar[bool] = True
    """It acts outside this machine, so the person is asked before each task."""

    edits: ClassVar[bool] = False
    """It can change files. One that cannot is given none."""

    needs_enabling: ClassVar[bool] = False
    """It runs on the host, so it is off until COLDFRAME_ENABLED_AGENTS names it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def check(self) -> None:  # noqa: B027
        """Raises AgentError if a program or setting is missing. It contacts nobody."""

    def action(self, order: Order) -> str:
        """What the person is asked to allow, as a sentence."""
        return f"Give this task to {self.name}."

    @abstractmethod
    def work(self, order: Order, progress: Progress) -> Delivery:
        """Raises Stopped soon after `progress.should_stop()`, and AgentError if it cannot work."""
