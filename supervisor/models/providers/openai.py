"""A model behind any OpenAI-compatible server."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import openai

from supervisor.errors import ModelError
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers.remote import Fault, RemoteModel, Request, printable
from supervisor.models.providers.thinking import split_thinking
from supervisor.settings import Settings
from zencode.model import Call, Prompt, Reply

_OPTIONAL = ("generation_config", "temperature", "seed", "max_tokens", "tools")
_IMAGE_DATA = re.compile(r"data:image/\w+;base64,[\w+/=]*")  # not text, so not counted as text


class ServerModel(RemoteModel):
    def __init__(
        self, endpoint: Endpoint, name: str, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        super().__init__(endpoint, name, settings, warn)
        self._client = endpoint.connect(settings.model_timeout)
        self._refused: set[str] = set()
        self._last_prompt = ("", 0)
        self._warned = False

    def close(self) -> None:
        self._client.close()

    def _request(self, prompt: Prompt) -> Request:
        request: Request = {
            "max_tokens": self._most_tokens(prompt),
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

    def _post(self, request: Request) -> str:
        create = self._client.chat.completions.with_raw_response.create
        try:
            return create(model=self._name, messages=[], extra_body=request).text
        except openai.APITimeoutError as error:
            raise self._too_slow() from error
        except openai.APIStatusError as error:
            raise Fault(error.message, error.response) from error
        except openai.APIError as error:
            raise Fault from error

    def _read(self, body: str, request: Request) -> Reply:
        asked = _IMAGE_DATA.sub("", json.dumps(request["messages"], ensure_ascii=False))
        try:
            reply = _parse(
                body, asked, request.get("max_tokens") or request["max_completion_tokens"]
            )
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(
                f"{self._endpoint.address} answered, but not with a chat completion: "
                f"{self._redact(body)[:200]!r}",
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

    def _learn_from(self, words: str, request: Request) -> bool:
        words = words.replace("tool choice", "tools")
        named = [key for key in _OPTIONAL if key in request and key in words]
        self._refused.update(named[:1])
        return bool(named)

    def _remedy(self, fault: Fault) -> str:
        if fault.too_long:
            return "Raise the server's context size, or lower COLDFRAME_REPLY_TOKENS."
        if fault.status in (401, 403):
            return "Set COLDFRAME_API_KEY to a key that this server accepts."
        if fault.status == 404:
            with suppress(ModelError):
                if names := self._endpoint.offered():
                    return f"Name a model that it offers: {', '.join(names[:10])}."
            return "Check COLDFRAME_BASE_URL (it usually ends in /v1) and the model's name."
        if fault.status == 429:
            return "Wait for the rate limit to pass, or check the account's quota."
        return "Look at the server's log, then try again."


def _parse(body: str, asked: str, limit: int) -> Reply:
    completion = json.loads(body)
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    message = choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text, thinking = split_thinking(printable(content))
    apart = message.get("reasoning_content") or message.get("reasoning")
    calls = tuple(_call(call, index) for index, call in enumerate(message.get("tool_calls") or ()))
    written = usage.get("completion_tokens") or 0
    return Reply(
        text=text,
        calls=calls,
        thinking=printable(str(apart or thinking)),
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
        name=printable(call["function"].get("name") or ""),
        arguments=printable(arguments) if isinstance(arguments, str) else json.dumps(arguments),
    )


def _looks_cut(asked: str, counted: int, asked_before: str, counted_before: int) -> bool:
    """A word is at least one token, and a conversation that grew has more tokens than before."""
    words = len(re.findall(r"[^\W_]+", asked))
    grew = asked.startswith(asked_before[:-1]) and len(asked) > len(asked_before) + 400
    return words > 1000 and (counted < words * 0.8 or (grew and counted <= counted_before))
