"""How long a reply may be. A model that thinks first can use up the default without a word."""

from collections.abc import Callable

from supervisor.settings import Settings
from zencode.model import Prompt, Reply

_MOST = 32_768


class ReplyLimit:
    """A limit that the person set is never raised."""

    def __init__(self, settings: Settings, warn: Callable[[str], None]) -> None:
        self._tokens = self._least = settings.reply_tokens
        self._most = self._least if "reply_tokens" in settings.model_fields_set else _MOST
        self._warn = warn

    def of(self, prompt: Prompt) -> int:
        return min(self._tokens, prompt.max_tokens or self._tokens)

    def observe(self, reply: Reply, allowed: int) -> None:
        is_used_up = reply.completion_tokens >= 0.9 * allowed  # a small context cuts sooner
        if reply.is_all_thinking and is_used_up and allowed == self._tokens < self._most:
            self._tokens *= 2
            self._warn(
                f"The model thought for all of its {allowed:,} tokens. Replies may now have "
                f"{self._tokens:,}; COLDFRAME_REPLY_TOKENS sets a fixed limit."
            )

    def step_back(self, refused: int) -> bool:
        """For good, if the server may have refused a limit that was raised. False if none was."""
        if refused <= self._least:
            return False
        self._tokens = self._most = min(self._tokens, max(self._least, refused // 2))
        return True
