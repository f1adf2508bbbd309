"""Some servers drop the start of a long prompt without a word, and the task stands there."""

import json
import math
import re
from collections.abc import Callable

from supervisor.settings import Settings
from zencode.errors import PromptTooLong
from zencode.model import Prompt

_IMAGE_DATA = re.compile(r"data:image/\w+;base64,[\w+/=]*")  # not text, so not counted as text
_REMEDY = "Raise its context size (for Ollama, set OLLAMA_CONTEXT_LENGTH=16384)."
_ROOMY = 16_384  # tokens
_LEAST_READ = 1024  # tokens; a server that reports fewer of a long prompt does not count them all
_LEAST_ROOM = 7000  # characters


def text_of(prompt: Prompt) -> str:
    return _IMAGE_DATA.sub("", json.dumps(prompt.messages, ensure_ascii=False))


class SilentCuts:
    """Refuses in the server's place what it would cut, so that the agent shortens its history.

    Sizes are in characters. A context size that the person set is trusted over the counts.
    """

    def __init__(self, settings: Settings, warn: Callable[[str], None]) -> None:
        self._warn, self._has_warned = warn, False
        self._may_guess = "context_tokens" not in settings.model_fields_set
        self._room, self._longest_whole = math.inf, _LEAST_ROOM
        self._last = ("", 0)

    def check(self, prompt: Prompt) -> None:
        """Raises PromptTooLong."""
        if self._room < math.inf and (size := len(text_of(prompt))) > self._room:
            raise PromptTooLong(f"The server would cut a prompt of {size:,} characters.", _REMEDY)

    def set_context(self, tokens: int) -> None:
        """As the server states it. The tools and the reply need a part."""
        self._room = min(self._room, max(_LEAST_ROOM, (tokens - 1024) * 3))
        if tokens < _ROOMY:
            self._say(f"The server's context has only {tokens:,} tokens.")

    def observe(self, prompt: Prompt, counted: int) -> None:
        """A word is at least one token, and a conversation that grew has more than before."""
        asked, (before, counted_before) = text_of(prompt), self._last
        self._last = (asked, counted)
        words = len(re.findall(r"[^\W_]+", asked))
        grew = asked.startswith(before[:-1]) and len(asked) > len(before) + 400
        if prompt.messages[-1]["role"] == "user" and any(one.echo for one in prompt.earlier):
            grew = False  # many templates drop the thinking of earlier turns
        if words <= 1000 or (counted >= words * 0.8 and not (grew and counted <= counted_before)):
            self._longest_whole = max(self._longest_whole, len(asked))
            return
        if self._may_guess and counted >= _LEAST_READ:
            self._room = min(self._room, max(self._longest_whole, len(asked) * 0.6))
        self._say(
            f"The server seems to cut the prompt: it read only {counted:,} tokens "
            f"of {len(asked):,} characters."
        )

    def _say(self, words: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            shorter = " Prompts are kept shorter from now on." if self._room < math.inf else ""
            self._warn(f"{words}{shorter} {_REMEDY}")
