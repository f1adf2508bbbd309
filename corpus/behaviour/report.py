"""What the behaviour check found, as it is stored and shown."""

from pydantic import BaseModel

from corpus.text import count

CALLS = 4000  # in one comparison, unless the settings say otherwise


class Example(BaseModel):
    call: str  # as a person would write it
    before: str
    after: str
    statements: list[str] = []  # to make the call again

    def __str__(self) -> str:
        return f"`{self.call}` was {self.before}, is now {self.after}"


class Behaviour(BaseModel):
    compared: int = 0  # calls
    different: int = 0
    examples: list[Example] = []  # the smallest of each kind
    lines_changed: int = 0  # statements, on both sides of the diff
    lines_reached: int = 0

    @property
    def is_blind(self) -> bool:
        return not (self.lines_reached if self.lines_changed else self.compared)

    @property
    def extent(self) -> str:
        lines = f"{self.lines_reached} of {count(self.lines_changed, 'changed line')}"
        reach = f", which reached {lines}" if self.lines_changed else ""
        return f"{count(self.compared, 'call')} compared{reach}"
