"""What every model behind a server shares: retries, the deadline, and the words for a fault."""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from supervisor.errors import BadSample, ModelError, Outage
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers.faults import Fault as Fault
from supervisor.models.providers.faults import Silence
from supervisor.models.providers.reply_limit import ReplyLimit
from supervisor.models.redact import redact, without_keys
from supervisor.models.waiting import pause, wait_for
from supervisor.settings import Settings
from zencode.errors import PromptTooLong
from zencode.model import Prompt, Reply

Request = dict[str, Any]

_PAUSES = (0.5, 2.0, 6.0)  # before each retry
_LONGEST_PAUSE = 60
_RESAMPLES = 2
_GREETING = Prompt([{"role": "user", "content": "Say hello."}], max_tokens=16)


class _TooSlow(Outage):
    pass


class RemoteModel(ABC):
    def __init__(
        self, endpoint: Endpoint, name: str, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        self._endpoint, self._name, self._settings, self._warn = endpoint, name, settings, warn
        self._reply_limit = ReplyLimit(settings, warn)
        self._has_answered = False

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _request(self, prompt: Prompt) -> Request: ...

    @abstractmethod
    def _post(self, request: Request) -> str:
        """The body of the answer. Raises Fault."""

    @abstractmethod
    def _read(self, body: str, request: Request, prompt: Prompt) -> Reply: ...

    @abstractmethod
    def _learn_from(self, words: str, request: Request) -> bool:
        """Leave out from now on what the server refused with these words. True if there was any."""

    @abstractmethod
    def _remedy(self, fault: Fault) -> str: ...

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        """Raises ModelError: an Outage once a few retries are used up."""
        for failures, seconds in enumerate(_PAUSES):
            try:
                return self.try_reply(prompt, should_stop, failures)
            except Outage as outage:
                if isinstance(outage, _TooSlow) or outage.retry_after > _LONGEST_PAUSE:
                    raise
                pause(max(seconds, outage.retry_after), should_stop)
        return self.try_reply(prompt, should_stop, len(_PAUSES))

    def try_reply(self, prompt: Prompt, should_stop: Callable[[], bool], failures: int) -> Reply:
        """Without a pause, after so many Outages in a row. The caller waits out the next one."""
        samples = 0
        while True:
            try:
                return self._ask(prompt, should_stop)
            except Fault as fault:
                # The SDK's own error is left behind, since it may quote the key.
                if not self._is_the_prompts(fault, failures, should_stop):
                    raise self._explain(fault) from None
                if (samples := samples + 1) > _RESAMPLES or isinstance(fault, Silence):
                    error = self._explain(fault)
                    raise BadSample(str(error), error.remedy) from None
            # The same seed would give the same sample.
            prompt = replace(prompt, seed=(prompt.seed + 100) % 2**31)

    def _is_the_prompts(self, fault: Fault, failures: int, should_stop: Callable[[], bool]) -> bool:
        """Whether another conversation would do better. Where in doubt, a short one is tried."""
        is_in_doubt = (
            (fault.is_failure and failures >= len(_PAUSES))
            or (isinstance(fault, Silence) and failures > 0)
            or (fault.is_invalid and self._has_answered)
        )
        if fault.is_bad_sample or not is_in_doubt:
            return fault.is_bad_sample
        try:
            self._ask(_GREETING, should_stop)
        except Fault:
            return False
        return True

    def _ask(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        while True:
            allowed, request = self._reply_limit.of(prompt), self._request(prompt)
            try:
                reply = self._read(self._send(request, should_stop), request, prompt)
            except Fault as fault:
                is_limit = fault.too_long or (fault.is_invalid and "tokens" in fault.words)
                if is_limit and self._reply_limit.step_back(allowed):
                    continue
                if fault.is_invalid and self._learn_from(fault.words, request):
                    continue
                raise
            self._has_answered = True
            self._reply_limit.observe(reply, allowed)
            return reply

    def _send(self, request: Request, should_stop: Callable[[], bool]) -> str:
        deadline = time.monotonic() + self._settings.model_timeout

        def give_up() -> bool:
            if time.monotonic() > deadline:  # a server that trickles never trips a read timeout
                raise Silence
            return should_stop()

        body = wait_for(lambda: self._post(request), give_up)
        return without_keys(body, [self._endpoint.api_key])

    def _garbled(self, body: str, wanted: str, remedy: str) -> Exception:
        """From a server that has answered before, it is no sign of a wrong address."""
        words = f"answered, but not with {wanted}: {self._redact(body)[:200]!r}"
        if self._has_answered:
            return Fault.inside(f"It {words}")
        return ModelError(f"{self._endpoint.address} {words}", remedy)

    def _explain(self, fault: Fault) -> ModelError | PromptTooLong:
        if isinstance(fault, Silence):
            return _TooSlow(
                f"The model server at {self._endpoint.address} gave no reply within "
                f"{self._settings.model_timeout:g} s.",
                "Raise COLDFRAME_MODEL_TIMEOUT, or use a smaller model.",
            )
        if not fault.status:
            return self._unreachable()
        said, remedy = printable(self._redact(fault.words)[:300]), self._remedy(fault)
        remedy = without_keys(remedy, [self._endpoint.api_key])  # it may list the server's models
        if fault.too_long:
            return PromptTooLong(f"The prompt does not fit the model's context: {said}", remedy)
        words = f"{self._endpoint.address} refused to run {self._name}: {said}"
        if not fault.may_pass:
            return ModelError(words, remedy)
        outage = Outage(words, remedy)
        outage.retry_after = fault.retry_after
        return outage

    def _unreachable(self) -> ModelError:
        return self._endpoint.unreachable()

    def _redact(self, text: str) -> str:
        return redact(text, self._endpoint.api_key)


def printable(text: str) -> str:
    """Half of a surrogate pair is valid in JSON, and in nothing that we store it in."""
    return text.encode(errors="replace").decode()


def loaded(body: str) -> Any:
    """The JSON value, with every text in it printable."""
    return json.loads(printable(json.dumps(json.loads(body), ensure_ascii=False)))
