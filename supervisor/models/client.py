"""A model behind any OpenAI-compatible server."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import openai

from supervisor.errors import ModelError
from supervisor.models.endpoint import Endpoint
from supervisor.models.thinking import split_thinking
from supervisor.models.waiting import pause, wait_for
from supervisor.settings import Settings
from zencode.errors import PromptTooLong
from zencode.model import Call, Prompt, Reply

_PAUSES = (0.5, 2.0, 6.0)  # before each retry
_LONGEST_PAUSE = 60
_OPTIONAL = ("generation_config", "temperature", "seed", "max_tokens", "tools")
_IMAGE_DATA = re.compile(r"data:image/\w+;base64,[\w+/=]*")  # not text, so not counted as text
_TOO_LONG = re.compile(r"context.(length|size|window)|too long|maximum.* length", re.IGNORECASE)


class ServerModel:
    def __init__(
        self, endpoint: Endpoint, name: str, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        self._endpoint, self._name, self._settings, self._warn = endpoint, name, settings, warn
        self._client = endpoint.connect(settings.model_timeout)
        self._refused: set[str] = set()
        self._last_prompt = ("", 0)
        self._warned = False

    def close(self) -> None:
        self._client.close()

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        """Raises ModelError once the retries are used up."""
        pauses = iter(_PAUSES)
        while True:
            request = self._request(prompt)
            try:
                return self._read(self._send(request, should_stop), request)
            except openai.APIError as error:
                if self._learn_from(error, request):
                    continue
                if (seconds := next(pauses, None)) is None or not _may_pass(error):
                    raise self._explain(error) from error
                pause(max(seconds, _retry_after(error)), should_stop)

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        most = self._settings.reply_tokens
        request: dict[str, Any] = {
            "max_tokens": min(most, prompt.max_tokens or most),
            "temperature": self._settings.temperature,
            "seed": prompt.seed,
        }
        if prompt.tools:
            request["tools"] = prompt.tools
        if self._endpoint.is_local:  # without this, `transformers serve` ignores the temperature
            request["generation_config"] = json.dumps({"do_sample": True})
        request |= self._endpoint.preset
        if "max_tokens" in self._refused:
            request["max_completion_tokens"] = request["max_tokens"]
        kept = {key: value for key, value in request.items() if key not in self._refused}
        return {"messages": prompt.messages, **kept}

    def _send(self, request: dict[str, Any], should_stop: Callable[[], bool]) -> str:
        create = self._client.chat.completions.with_raw_response.create
        deadline = time.monotonic() + self._settings.model_timeout

        def give_up() -> bool:
            if time.monotonic() > deadline:  # a server that trickles never trips a read timeout
                raise self._too_slow()
            return should_stop()

        return wait_for(
            lambda: create(model=self._name, messages=[], extra_body=request).text, give_up
        )

    def _read(self, body: str, request: dict[str, Any]) -> Reply:
        asked = _IMAGE_DATA.sub("", json.dumps(request["messages"], ensure_ascii=False))
        try:
            reply = _parse(
                body, asked, request.get("max_tokens") or request["max_completion_tokens"]
            )
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(
                f"{self._endpoint.address} answered, but not with a chat completion: "
                f"{self._redact(body[:200])!r}",
                "Check COLDFRAME_BASE_URL; it usually ends in /v1.",
            ) from error
        if not self._warned and _looks_cut(asked, reply.prompt_tokens, *self._last_prompt):
            self._warned = True
            self._warn(
                f"The server seems to cut the prompt: it read only {reply.prompt_tokens:,} tokens "
                f"of {len(asked):,} characters. Raise its context size (for Ollama, set "
                "OLLAMA_CONTEXT_LENGTH=16384)."
            )
        self._last_prompt = (asked, reply.prompt_tokens)
        return reply

    def _learn_from(self, error: openai.APIError, request: dict[str, Any]) -> bool:
        """Leave out an option that this server refuses. True if there was one."""
        if not isinstance(error, openai.BadRequestError | openai.UnprocessableEntityError):
            return False
        words = error.message.replace("tool choice", "tools")
        named = [key for key in _OPTIONAL if key in request and key in words]
        if _TOO_LONG.search(words) or not named:
            return False
        self._refused.add(named[0])
        return True

    def _explain(self, error: openai.APIError) -> ModelError | PromptTooLong:
        if isinstance(error, openai.APITimeoutError):
            return self._too_slow()
        if not isinstance(error, openai.APIStatusError):
            return self._endpoint.unreachable()
        said = self._redact(error.message)[:300]
        if _TOO_LONG.search(error.message):
            remedy = "Raise the server's context size, or lower COLDFRAME_REPLY_TOKENS."
            return PromptTooLong(f"The prompt does not fit the model's context: {said}", remedy)
        remedy = "Look at the server's log, then try again."
        if error.status_code in (401, 403):
            remedy = "Set COLDFRAME_API_KEY to a key that this server accepts."
        elif error.status_code == 404:
            remedy = "Check COLDFRAME_BASE_URL (it usually ends in /v1) and the model's name."
            with suppress(ModelError):
                if names := self._endpoint.offered():
                    remedy = f"Name a model that it offers: {', '.join(names[:10])}."
        elif error.status_code == 429:
            remedy = "Wait for the rate limit to pass, or check the account's quota."
        return ModelError(f"{self._endpoint.address} refused to run {self._name}: {said}", remedy)

    def _too_slow(self) -> ModelError:
        return ModelError(
            f"The model server at {self._endpoint.address} gave no reply within "
            f"{self._settings.model_timeout:g} s.",
            "Raise COLDFRAME_MODEL_TIMEOUT, or use a smaller model.",
        )

    def _redact(self, text: str) -> str:
        return text.replace(self._endpoint.api_key, "[key]") if self._endpoint.api_key else text


def _parse(body: str, asked: str, limit: int) -> Reply:
    completion = json.loads(body)
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message = choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text, thinking = split_thinking(_printable(content))
    apart = message.get("reasoning_content") or message.get("reasoning")
    calls = tuple(_call(call, index) for index, call in enumerate(message.get("tool_calls") or ()))
    written = usage.get("completion_tokens") or 0
    return Reply(
        text=text,
        calls=calls,
        thinking=_printable(str(apart or thinking)),
        # vLLM can report a cut-off reply as a finished tool call.
        cut_off=choice.get("finish_reason") in ("length", "content_filter") or written >= limit,
        # A server that does not count must not make the budget endless.
        prompt_tokens=usage.get("prompt_tokens") or len(asked) // 3,
        completion_tokens=written or len(json.dumps(message)) // 3,
    )


def _call(call: dict[str, Any], index: int) -> Call:
    arguments = call["function"].get("arguments") or "{}"
    return Call(
        id=call.get("id") or f"call{index:05}",
        name=_printable(call["function"].get("name") or ""),
        arguments=_printable(arguments) if isinstance(arguments, str) else json.dumps(arguments),
    )


def _printable(text: str) -> str:
    """Half of a surrogate pair is valid in JSON, and in nothing that we store it in."""
    return text.encode(errors="replace").decode()


def _looks_cut(asked: str, counted: int, asked_before: str, counted_before: int) -> bool:
    """A word is at least one token, and a conversation that grew has more tokens than before."""
    words = len(re.findall(r"[^\W_]+", asked))
    grew = asked.startswith(asked_before[:-1]) and len(asked) > len(asked_before) + 400
    return words > 1000 and (counted < words * 0.8 or (grew and counted <= counted_before))


def _may_pass(error: openai.APIError) -> bool:
    if isinstance(error, openai.APIStatusError):
        passing = error.status_code in (408, 409, 429) or error.status_code >= 500
        return passing and not _TOO_LONG.search(error.message)
    return not isinstance(error, openai.APITimeoutError)


def _retry_after(error: openai.APIError) -> float:
    if not isinstance(error, openai.APIStatusError):
        return 0
    asked = error.response.headers.get("retry-after", "")
    return min(int(asked), _LONGEST_PAUSE) if asked.isdigit() else 0
