"""An examiner that is cut short begins again, but the tokens that it has spent still count."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlmodel import col, select

from supervisor.cycles.plan import examination_of
from supervisor.store.home import Home
from supervisor.store.tables.core import Event
from zencode.model import Model, Prompt, Reply

_KIND = "examiner"


@dataclass(frozen=True)
class Metered:
    """Only the count is kept, since a reply may hold hidden tests."""

    model: Model
    home: Home
    cycle_id: str

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        reply = self.model.reply(prompt, should_stop)
        self.home.save(
            Event(run=self.cycle_id, kind=_KIND, text="", details={"tokens": reply.tokens})
        )
        return reply


def examiners_tokens(home: Home, cycle_id: str) -> int:
    if examination := examination_of(home, cycle_id):
        return examination.tokens
    own = Event.run == cycle_id, col(Event.attempt).is_(None), Event.kind == _KIND
    return sum(event.details["tokens"] for event in home.all(select(Event).where(*own)))
