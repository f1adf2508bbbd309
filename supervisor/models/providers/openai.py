"""A model behind any OpenAI-compatible server."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import openai

from supervisor.errors import ModelError
from supervisor.models import ollama
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers import openai_thinking
from supervisor.models.providers.faults import Fault, timed_out
from supervisor.models.providers.remote import RemoteModel, Request, loaded
from supervisor.models.providers.silent_cuts import SilentCuts, text_of
from supervisor.models.providers.thinking import split_thinking
from supervisor.settings import Settings
from zencode.model import Call, Prompt, Reply

_OPTIONAL = ("generation_config", "temperature", "seed", "max_tokens", "reasoning_effort", "tools")
_UNKNOWN = re.compile(r"(?i)unsupported|unknown|unrecogni|forbidden|not (supported|permit|allow)")


class ServerModel(RemoteModel):
    def __init__(
        self, endpoint: Endpoint, name: str, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        super().__init__(endpoint, name, settings, warn)
        self._client = endpoint.connect(settings.model_timeout)
        self._refused: set[str] = set()
        self._beside_tools: Request = {}
        self._cuts, self._knows_context = SilentCuts(settings, warn), False

    def close(self) -> None:
        self._client.close()

    def _request(self, prompt: Prompt) -> Request:
        self._cuts.check(prompt)
        request: Request = {
            "max_tokens": self._reply_limit.of(prompt),
            "temperature": self._settings.temperature,
            "seed": prompt.seed,
        }
        if prompt.tools:
            request |= {"tools": prompt.tools, **self._beside_tools}
        if self._endpoint.is_local:  # without this, `transformers serve` ignores the temperature
            request["generation_config"] = json.dumps({"do_sample": True})
        request |= self._endpoint.preset
        if prompt.max_tokens:
            request["max_tokens"] = min(request["max_tokens"], prompt.max_tokens)
        if prompt.temperature is not None:
            request["temperature"] = prompt.temperature
        if "max_tokens" in self._refused:
            request["max_completion_tokens"] = request["max_tokens"]
        kept = {key: value for key, value in request.items() if key not in self._refused}
        return {"messages": openai_thinking.with_thinking(prompt, self._refused), **kept}

    def _post(self, request: Request) -> str:
        create = self._client.chat.completions.with_raw_response.create
        try:
            return create(model=self._name, messages=[], extra_body=request).text
        except openai.APITimeoutError as error:
            raise timed_out(error) from error
        except openai.APIStatusError as error:
            raise Fault.of(error.response) from error
        except openai.APIError as error:
            raise Fault from error

    def _read(self, body: str, request: Request, prompt: Prompt) -> Reply:
        limit = request.get("max_tokens") or request["max_completion_tokens"]
        try:
            completion = loaded(body)
            reply = _parse(completion, prompt, limit)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            remedy = f"Check {self._endpoint.prefix}BASE_URL; it usually ends in /v1."
            raise self._garbled(body, "a chat completion", remedy) from error
        if completion.get("system_fingerprint") == "fp_ollama" and not self._knows_context:
            self._knows_context = True
            if tokens := ollama.context_of(self._endpoint, self._name):
                self._cuts.set_context(tokens)
        if counted := (completion.get("usage") or {}).get("prompt_tokens"):
            self._cuts.observe(prompt, counted)
        return reply

    def _learn_from(self, words: str, request: Request) -> bool:
        words = words.replace("tool choice", "tools")
        if "reasoning_effort" in words and "tools" in request and not self._beside_tools:
            self._beside_tools = {"reasoning_effort": "none"}
            self._warn(f"{self._name} takes tools only with its reasoning off, so it is off.")
            return True
        named = next((key for key in _OPTIONAL if key in request and key in words), None)
        if not (named := self._unknown_echo(words, request) or named):
            return False
        if named == "tools" and named not in self._refused:
            self._warn(
                f"The server takes no tools for {self._name}, so the model must write its calls "
                f"as text, which fewer do well. It said: {self._redact(words)[:200]}"
            )
        self._refused.add(named)
        return True

    def _unknown_echo(self, words: str, request: Request) -> str | None:
        """The field of thinking that was sent back, if the server says that it knows none such."""
        parts = [p for one in request["messages"] for p in (one, *one.get("tool_calls", ()))]
        named = set(re.findall(r"\w+", words)) - self._refused if _UNKNOWN.search(words) else ()
        sent = (key for key in openai_thinking.FIELDS if any(key in part for part in parts))
        return next((key for key in sent if key in named), None)

    def _remedy(self, fault: Fault) -> str:
        if fault.too_long and "per min" in fault.words:
            return "Lower COLDFRAME_CONTEXT_TOKENS or COLDFRAME_REPLY_TOKENS to fit the rate limit."
        if fault.too_long:
            return "Raise the server's context size, or lower COLDFRAME_REPLY_TOKENS."
        if fault.is_wrong_key:
            return f"Set {self._endpoint.prefix}API_KEY to a key that this server accepts."
        if fault.is_unpaid:
            return "Check the account's billing."
        if fault.status == 404:
            with suppress(ModelError):
                if names := self._endpoint.offered():
                    return f"Name a model that it offers: {', '.join(names[:10])}."
            url = f"{self._endpoint.prefix}BASE_URL"
            return f"Check {url} (it usually ends in /v1) and the model's name."
        if fault.status == 429:
            return "Wait for the rate limit to pass, or check the account's quota."
        return "Look at the server's log, then try again."


def _parse(completion: Any, prompt: Prompt, limit: int) -> Reply:
    """Raises Fault for an error in its place."""
    if error := completion.get("error") or (choice := completion["choices"][0]).get("error"):
        raise Fault.inside(error)
    if choice.get("finish_reason") == "error":
        raise Fault.inside(choice.get("native_finish_reason") or "The reply ended in an error.")
    message, usage = choice["message"], completion.get("usage") or {}
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    text, thinking = split_thinking(content)
    apart = message.get("reasoning_content") or message.get("reasoning")
    calls = tuple(_call(call, index) for index, call in enumerate(message.get("tool_calls") or ()))
    # A server that does not count must not make the budget endless.
    read = usage.get("prompt_tokens") or len(text_of(prompt)) // 3
    written = usage.get("completion_tokens") or 0
    billed = max(written, (usage.get("total_tokens") or 0) - read)  # some count thinking only there
    return Reply(
        text=text,
        calls=calls,
        thinking=str(apart or thinking),
        # vLLM can report a cut-off reply as a finished tool call.
        cut_off=choice.get("finish_reason") in ("length", "content_filter") or written >= limit,
        prompt_tokens=read,
        completion_tokens=billed or len(json.dumps(message)) // 3,
        echo=openai_thinking.echo_of(message),
    )


def _call(call: dict[str, Any], index: int) -> Call:
    arguments = call["function"].get("arguments") or "{}"
    return Call(
        id=call.get("id") or f"call{index:05}",
        name=call["function"].get("name") or "",
        arguments=arguments if isinstance(arguments, str) else json.dumps(arguments),
    )
