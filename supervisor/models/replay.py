"""Replies recorded from a real run, played back in place of a model."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from supervisor.errors import ModelError
from zencode.model import Prompt, Reply
from zencode.session import Style

_RECORDINGS = Path(__file__).parent / "recordings"


class Recording(BaseModel, frozen=True):
    format: Literal[1]
    model: str
    recorded: str
    base: str
    seed: int
    styles: list[Style]  # one for each attempt
    replies: dict[int, Reply]  # by the seed of the request, which names its attempt and step
    looks: dict[int, Reply] = {}  # an operator's replies, likewise
    examiners: dict[int, Reply] = {}  # the examiner's, likewise; they hold the hidden tests
    parser_target: str | None = None

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        replies = self.replies if isinstance(prompt.messages[0]["content"], str) else self.looks
        if prompt.seed not in replies:
            raise ModelError(
                "The cycle asked for a reply that the recording does not have.",
                "Run it without --replay.",
            )
        return replies[prompt.seed]


def recorded_examples() -> list[str]:
    return sorted(path.stem for path in _RECORDINGS.glob("*.json"))


def load_recording(example: str) -> Recording:
    if example not in recorded_examples():
        raise ModelError(
            f"There is no recording for {example}.",
            f"--replay works with: {', '.join(recorded_examples())}.",
        )
    return Recording.model_validate_json((_RECORDINGS / f"{example}.json").read_bytes())
