"""What ZenCode needs from a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel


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

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Mapping[str, Any]]
    tools: Sequence[Mapping[str, Any]] = ()
    seed: int = 0
    max_tokens: int | None = None


class Model(Protocol):
    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        """Raises Stopped soon after `should_stop` turns true, and PromptTooLong."""
