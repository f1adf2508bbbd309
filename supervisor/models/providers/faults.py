"""What a server's refusal says and means, in whichever shape it comes."""

import json
import math
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx2

# Not `input` or `failed_generation`, which quote the request and the model.
_WORDED = ("error", "message", "detail", "msg", "loc", "metadata", "raw", "param", "code", "type")
_TOO_LONG = re.compile(
    r"(?i)context.(length|size|window|limit)|(?<!took )(?<!taking )too long|maximum.* length"
    r"|request too large|input token count"
)
_BAD_SAMPLE = re.compile(
    r"(?i)pars\w+ (the )?tool.call|tool.call.{0,30}pars|tool_use_failed|output_parse_failed"
    r"|malformed_function_call"
)
_UNPAID = re.compile(r"(?i)insufficient.(quota|balance|credit)|credit balance")
_WRONG_KEY = re.compile(r"(?i)api.key.(not valid|invalid|expired)|(incorrect|valid) api.key")
_DELAY = re.compile(r"(?i)(?:retry|try again) in (?:(\d+)h)?(?:(\d+)m(?!s))?(?:(\d+(?:\.\d+)?)s)?")


class Fault(Exception):
    """An error of either SDK. Without a response, the server was not reached."""

    def __init__(self, words: str = "", response: httpx2.Response | None = None) -> None:
        super().__init__(words)
        self.words = words
        self.status = response.status_code if response else 0
        self.retry_after = _seconds_asked(response.headers if response else {}, words)
        self.is_bad_sample = bool(_BAD_SAMPLE.search(words))  # its words then quote the model
        own = "" if self.is_bad_sample else words
        self.too_long = self.status == 413 or bool(_TOO_LONG.search(own))
        self.is_unpaid = self.status == 402 or bool(_UNPAID.search(own))
        self.is_wrong_key = self.status in (401, 403) or bool(_WRONG_KEY.search(own))

    @classmethod
    def of(cls, response: httpx2.Response) -> Self:
        try:
            words = " ".join(dict.fromkeys(_words_in(response.json())))
        except (ValueError, RecursionError):
            words = " ".join(re.sub(r"<[^<>]*>", " ", response.text).split())
        return cls(words or f"HTTP {response.status_code}", response)

    @classmethod
    def inside(cls, error: Any) -> Self:
        """One that came in the body of a 200, as a router's does once its provider has begun."""
        code = error.get("code") if isinstance(error, dict) else None
        status = int(str(code)) if re.fullmatch(r"[45]\d\d", str(code)) else 502
        return cls.of(httpx2.Response(status, text=json.dumps(error)))

    @property
    def may_pass(self) -> bool:
        is_lasting = self.too_long or self.is_unpaid or self.is_wrong_key
        return (self.status in (0, 408, 409, 429) or self.status >= 500) and not is_lasting

    @property
    def is_invalid(self) -> bool:
        """Whether it objects to something in the request."""
        is_other = self.too_long or self.is_unpaid or self.is_wrong_key or self.is_bad_sample
        return self.status in (400, 422) and not is_other

    @property
    def is_failure(self) -> bool:
        """Whether the server broke down over the request, and does not merely say it is busy."""
        return self.may_pass and self.status >= 500 and self.status not in (503, 529)


class Silence(Fault):
    """The server took the request, and gave no reply in time."""


def timed_out(error: Exception) -> Fault:
    return Fault() if isinstance(error.__cause__, httpx2.ConnectTimeout) else Silence()


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _words_in([value.get(key) for key in _WORDED])
    elif isinstance(value, list):
        for one in value:
            yield from _words_in(one)
    elif isinstance(value, str) and value not in ("", "error"):
        yield value


def _seconds_asked(headers: httpx2.Headers | dict[str, str], words: str) -> float:
    """From `Retry-After`, as seconds or a date, or else from the words."""
    asked = headers.get("retry-after", "")
    with suppress(ValueError):
        if math.isfinite(float(asked)):
            return max(0, float(asked))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(asked).timestamp() - time.time())
    parts = found.groups("0") if (found := _DELAY.search(words)) else ()
    return sum(float(part) * unit for part, unit in zip(parts, (3600, 60, 1), strict=False))
