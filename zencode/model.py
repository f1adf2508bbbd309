"""What ZenCode needs from a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel, Field


class Call(BaseModel, frozen=True):
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, so perhaps malformed


class Reply(BaseModel, frozen=True):
    text: str  # without the thinking
    calls: tuple[Call, ...] = ()
    thinking: str = ""
    cut_off: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    echo: dict[str, Any] = Field(default={}, exclude=True)  # for the server alone; never stored

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    @property
    def is_all_thinking(self) -> bool:
        return self.cut_off and not (self.text or self.calls)


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Mapping[str, Any]]
    tools: Sequence[Mapping[str, Any]] = ()
    seed: int = 0
    max_tokens: int | None = None
    earlier: Sequence[Reply] = ()  # in this conversation
    is_tight: bool = False  # one of its prompts was too long
    temperature: float | None = None  # in place of the usual one


class Model(Protocol):
    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        """Raises Stopped soon after `should_stop` turns true, PromptTooLong and BadReply."""
