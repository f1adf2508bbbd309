"""What every model behind a server shares: retries, the deadline, and the words for a fault."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import httpx2

from supervisor.errors import ModelError
from supervisor.models.endpoint import Endpoint
from supervisor.models.redact import redact, without_keys
from supervisor.models.waiting import pause, wait_for
from supervisor.settings import Settings
from zencode.errors import PromptTooLong
from zencode.model import Prompt, Reply

Request = dict[str, Any]

_PAUSES = (0.5, 2.0, 6.0)  # before each retry
_LONGEST_PAUSE = 60
_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|too long|maximum.* length", re.IGNORECASE
)


class Fault(Exception):
    """An error of either SDK. Without a response, the server was not reached."""

    def __init__(self, words: str = "", response: httpx2.Response | None = None) -> None:
        super().__init__(words)
        self.words = words
        self.status = response.status_code if response else 0
        asked = response.headers.get("retry-after", "") if response else ""
        self.retry_after = min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0
        self.too_long = self.status == 413 or bool(_TOO_LONG.search(words))

    @property
    def may_pass(self) -> bool:
        return (self.status in (0, 408, 409, 429) or self.status >= 500) and not self.too_long


class RemoteModel(ABC):
    def __init__(
        self, endpoint: Endpoint, name: str, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        self._endpoint, self._name, self._settings, self._warn = endpoint, name, settings, warn

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _request(self, prompt: Prompt) -> Request: ...

    @abstractmethod
    def _post(self, request: Request) -> str:
        """The body of the answer. Raises Fault."""

    @abstractmethod
    def _read(self, body: str, request: Request) -> Reply: ...

    @abstractmethod
    def _learn_from(self, words: str, request: Request) -> bool:
        """Leave out from now on what the server refused with these words. True if there was any."""

    @abstractmethod
    def _remedy(self, fault: Fault) -> str: ...

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        """Raises ModelError once the retries are used up."""
        pauses = iter(_PAUSES)
        while True:
            request = self._request(prompt)
            try:
                return self._read(self._send(request, should_stop), request)
            except Fault as fault:
                invalid = fault.status in (400, 422) and not fault.too_long
                if invalid and self._learn_from(fault.words, request):
                    continue
                if (seconds := next(pauses, None)) is None or not fault.may_pass:
                    # The SDK's own error is left behind, since it may quote the key.
                    raise self._explain(fault) from None
                pause(max(seconds, fault.retry_after), should_stop)

    def _send(self, request: Request, should_stop: Callable[[], bool]) -> str:
        deadline = time.monotonic() + self._settings.model_timeout

        def give_up() -> bool:
            if time.monotonic() > deadline:  # a server that trickles never trips a read timeout
                raise self._too_slow()
            return should_stop()

        body = wait_for(lambda: self._post(request), give_up)
        return without_keys(body, [self._endpoint.api_key])

    def _most_tokens(self, prompt: Prompt) -> int:
        return min(self._settings.reply_tokens, prompt.max_tokens or self._settings.reply_tokens)

    def _explain(self, fault: Fault) -> ModelError | PromptTooLong:
        if not fault.status:
            return self._unreachable()
        said, remedy = self._redact(fault.words)[:300], self._remedy(fault)
        remedy = without_keys(remedy, [self._endpoint.api_key])  # it may list the server's models
        if fault.too_long:
            return PromptTooLong(f"The prompt does not fit the model's context: {said}", remedy)
        return ModelError(f"{self._endpoint.address} refused to run {self._name}: {said}", remedy)

    def _unreachable(self) -> ModelError:
        return self._endpoint.unreachable()

    def _too_slow(self) -> ModelError:
        return ModelError(
            f"The model server at {self._endpoint.address} gave no reply within "
            f"{self._settings.model_timeout:g} s.",
            "Raise COLDFRAME_MODEL_TIMEOUT, or use a smaller model.",
        )

    def _redact(self, text: str) -> str:
        return redact(text, self._endpoint.api_key)


def printable(text: str) -> str:
    """Half of a surrogate pair is valid in JSON, and in nothing that we store it in."""
    return text.encode(errors="replace").decode()
