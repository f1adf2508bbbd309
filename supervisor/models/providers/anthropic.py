"""Claude, through Anthropic's Messages API."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import anthropic

from supervisor.errors import ModelError, Outage
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers import anthropic_turns
from supervisor.models.providers.anthropic_thinking import Thoughts, has_thinking
from supervisor.models.providers.faults import Fault, timed_out
from supervisor.models.providers.remote import RemoteModel, Request, loaded
from supervisor.models.providers.thinking import split_thinking
from supervisor.settings import Settings
from zencode.model import Call, Prompt, Reply

_FINISHED = ("end_turn", "tool_use", "stop_sequence")
_READ = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_URL = "COLDFRAME_BASE_URL (for the claude_api agent, COLDFRAME_CLAUDE_URL)"
_MODEL = "COLDFRAME_MODEL (for the claude_api agent, COLDFRAME_CLAUDE_MODEL)"


class ClaudeModel(RemoteModel):
    """The API takes neither a temperature nor a seed."""

    def __init__(
        self, endpoint: Endpoint, name: str, settings: Settings, warn: Callable[[str], None]
    ) -> None:
        super().__init__(endpoint, name, settings, warn)
        self._client = _connect(endpoint, settings.model_timeout)
        self._thoughts = Thoughts()
        self._caches = True

    def close(self) -> None:
        self._client.close()

    def _request(self, prompt: Prompt) -> Request:
        request: Request = {
            "max_tokens": self._reply_limit.of(prompt),
            "messages": anthropic_turns.turns_of(prompt.messages),
        }
        if system := anthropic_turns.system_of(prompt.messages):
            request["system"] = system
        if prompt.tools:
            request["tools"] = anthropic_turns.tools_of(prompt.tools)
            if self._caches:  # each step of a tool loop repeats the ones before
                request["cache_control"] = {"type": "ephemeral"}
        self._thoughts.restore(request)
        return request

    def _post(self, request: Request) -> str:
        create = self._client.messages.with_raw_response.create
        try:
            # Given a timeout, the SDK does not insist on streaming for a long reply.
            answer = create(model=self._name, timeout=self._client.timeout, **request)
            return str(answer.http_response.text)
        except anthropic.APITimeoutError as error:
            raise timed_out(error) from error
        except anthropic.APIStatusError as error:
            raise Fault.of(error.response) from error
        except anthropic.APIError as error:
            raise Fault from error

    def _read(self, body: str, request: Request, prompt: Prompt) -> Reply:
        try:
            message = loaded(body)
            if error_inside := message.get("error"):
                raise Fault.inside(error_inside)
            reply = _parse(message)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            remedy = f"Check that {_URL} speaks Anthropic's Messages API."
            raise self._garbled(body, "a message", remedy) from error
        if message["stop_reason"] == "refusal":
            self._warn(f"{self._name} declined to answer; its reply counts as cut off.")
        if not reply.cut_off:
            self._thoughts.keep(request, anthropic_turns.blocks_of(reply), message["content"])
        return reply

    def _learn_from(self, words: str, request: Request) -> bool:
        if "cache_control" in words and "cache_control" in request:  # a gateway may not know it
            self._caches = False
            return True
        if "thinking" in words and any(has_thinking(t["content"]) for t in request["messages"]):
            self._thoughts.forget()
            return True
        return False

    def _remedy(self, fault: Fault) -> str:
        if fault.too_long:
            return "Lower COLDFRAME_CONTEXT_TOKENS or COLDFRAME_REPLY_TOKENS."
        if fault.is_wrong_key:
            key = "COLDFRAME_API_KEY" if self._settings.api_key else "ANTHROPIC_API_KEY"
            return f"Set {key} to a key that may use this model."
        if fault.is_unpaid:
            return "Check the account's billing in the Claude Console."
        if fault.status == 404:
            with suppress(anthropic.APIError, AttributeError, TypeError, ValueError):
                if names := [model.id for model in self._client.models.list(timeout=10).data]:
                    return f"Set {_MODEL} to one of: {', '.join(names[:10])}."
        if fault.status == 404 or fault.status < 400:
            return f"Check {_URL} and the model's name."
        if fault.status == 429:
            return "Wait for the rate limit to pass, or check the account's spending limit."
        if "max_tokens" in fault.words:
            return "Lower COLDFRAME_REPLY_TOKENS."
        return "Try again later." if fault.may_pass else f"Try another model, with {_MODEL}."

    def _unreachable(self) -> ModelError:
        return Outage(
            f"The Claude API at {self._endpoint.address} does not answer.",
            f"Check the connection, and {_URL} if it is set.",
        )


def _connect(endpoint: Endpoint, timeout: float) -> anthropic.Anthropic:
    # With a key and a URL given, the SDK looks for no variable, token or profile to supply them.
    client = anthropic.Anthropic(
        api_key=endpoint.api_key or "none",
        base_url=endpoint.base_url.rstrip("/").removesuffix("/v1"),
        timeout=anthropic.Timeout(timeout, connect=min(timeout, 10)),
        max_retries=0,
        open_telemetry=False,
        http_client=anthropic.DefaultHttpxClient(
            trust_env=not endpoint.is_local, follow_redirects=False
        ),
    )
    client._custom_headers = {}  # from ANTHROPIC_CUSTOM_HEADERS, which no argument turns off
    return client


def _parse(message: dict[str, Any]) -> Reply:
    def blocks(kind: str) -> list[anthropic_turns.Block]:
        return [block for block in message["content"] if block["type"] == kind]

    text, tagged = split_thinking("".join(block["text"] for block in blocks("text")))
    thinking = [*(block["thinking"] for block in blocks("thinking")), tagged]
    usage = message["usage"]
    return Reply(
        text=text,
        calls=tuple(
            Call(id=b["id"], name=b["name"], arguments=json.dumps(b["input"], ensure_ascii=False))
            for b in blocks("tool_use")
        ),
        thinking="\n".join(filter(None, thinking)),
        cut_off=message["stop_reason"] not in _FINISHED,
        prompt_tokens=sum(usage.get(kind) or 0 for kind in _READ),
        completion_tokens=usage["output_tokens"],
    )
