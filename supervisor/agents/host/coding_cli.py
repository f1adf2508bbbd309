"""What the coding CLIs share: a copy goes in, events come out, and the copy is read back."""

from abc import abstractmethod
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.agents.host.process import Clock, Event, GaveUp, HostProgram, scratch_folder
from supervisor.agents.host.work_copy import read_copy, write_copy
from supervisor.errors import AgentError
from supervisor.progress import Progress


@dataclass
class Account:
    """What a CLI has said so far."""

    answered: bool = False  # its model replied at least once
    ended: bool = False
    doing: str = "starting"
    words: str = ""
    error: str = ""
    spent: dict[str, int] = field(default_factory=dict)  # by reply, since an event may repeat one

    @property
    def tokens(self) -> int:
        return sum(self.spent.values())


class CodingCli(Agent):
    edits = True
    irreversible = False
    needs_enabling = True

    title: ClassVar[str]

    @abstractmethod
    def start(self, prompt: str, scratch: Path) -> HostProgram: ...

    @abstractmethod
    def hear(self, event: Event, account: Account) -> None:
        """Raises AgentError if the event shows that the CLI cannot work at all."""

    def action(self, order: Order) -> str:
        where = "an empty folder" if order.files is None else "a throwaway copy of the source"
        return (
            f"Run {self.title} on this machine, uncontained, in {where}: it can read your files "
            "and send them to its model, and only its own sandbox limits its commands."
        )

    def work(self, order: Order, progress: Progress) -> Delivery:
        self.check()
        account, files, failure = Account(), None, ""
        with scratch_folder() as scratch:
            if order.files is not None:
                write_copy(order.files, scratch / "work")
            try:
                with closing(self.start(_prompt(order), scratch)) as program:
                    self._follow(program, account, order, progress)
            except GaveUp as reason:
                failure = str(reason)
            try:
                files = None if order.files is None else read_copy(order.files, scratch / "work")
            except GaveUp as reason:
                failure = failure or str(reason)
        text = account.words if order.files is None and not failure else ""
        if order.files is None and not text.strip():
            failure = failure or f"{self.title} ended without an answer."
        return Delivery(account.words, files, text, account.tokens, failure)

    def unreadable(self, scratch: Path) -> list[str]:
        """What its commands may not read: the home holds keys and stored cases."""
        home = self.settings.home
        return [str(home)] if home.is_dir() and not scratch.is_relative_to(home) else []

    def _follow(
        self, program: HostProgram, account: Account, order: Order, progress: Progress
    ) -> None:
        for event in program.events(Clock(order.seconds, progress)):
            self.hear(event, account)
            progress.doing(f"{self.title} (uncontained): {account.doing}")
            if account.tokens > order.tokens and not account.ended:
                raise GaveUp(f"It used more than its {order.tokens:,} tokens.")
        if account.ended and not account.error:
            return
        reason = account.error[:600] or program.how_it_ended()
        if account.answered:
            raise GaveUp(f"{self.title} failed: {reason}")
        raise AgentError(
            f"{self.title} could not begin: {reason}",
            "Check that it is up to date, and that it answers when you run it by hand.",
        )


def _prompt(order: Order) -> str:
    rules = (
        "Your last message is the work that is handed in, so put all of it there."
        if order.files is None
        else f"Work in the current folder. Change only: {', '.join(order.editable)}. A change to "
        "any other file gets the work rejected, so keep scratch files in $TMPDIR. "
        "If there is a CLAUDE.md or AGENTS.md, read it first."
    )
    return f"Task: {order.title}\n\n{order.text}\n\n{rules} Nobody can answer questions."
