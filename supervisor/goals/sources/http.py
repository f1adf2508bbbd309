"""A value in the JSON that an address answers with."""

import os
import time
from urllib.parse import urlsplit

import httpx2
from pydantic import Field, HttpUrl, field_validator

from supervisor.errors import Unobservable
from supervisor.goals.sources.picking import from_json
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source
from supervisor.models.redact import without_keys
from supervisor.models.urls import is_local

_LARGEST = 10 * 1024 * 1024
_SECONDS = 30


class Http(Source, frozen=True):
    kind = "http"

    url: str = Field(description="An address that answers with JSON")
    key: str = Field(default="", description="A place in it, such as users.active")
    token_env: str | None = Field(default=None, description="The variable with a bearer token")

    @field_validator("url")
    @classmethod
    def _is_plain(cls, url: str) -> str:
        if not url.startswith(("http://", "https://")) or "@" in urlsplit(url).netloc:
            raise ValueError("should start with http:// or https://, and hold no password")
        return str(HttpUrl(url))

    def describe(self) -> str:
        token = f", which is sent the value of ${self.token_env}" if self.token_env else ""
        return f"{self.key or 'the answer'} from {self.url}{token}"

    def read(self, scene: Scene) -> Seen:
        headers, token = {"Accept": "application/json"}, None
        if self.token_env:
            token = os.environ.get(self.token_env, "").strip()
            if not (token and token.isascii() and token.isprintable()):
                raise Unobservable(f"${self.token_env} holds no token.", "Set it.")
            headers["Authorization"] = f"Bearer {token}"
        data, deadline = bytearray(), time.monotonic() + _SECONDS
        try:
            with (
                httpx2.Client(timeout=_SECONDS, trust_env=not is_local(self.url)) as client,
                client.stream("GET", self.url, headers=headers) as response,
            ):
                if response.status_code != 200:
                    remedy = "Check the address and the token. Redirects are not followed."
                    raise Unobservable(f"{self.url} answered {response.status_code}.", remedy)
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > _LARGEST or time.monotonic() > deadline:
                        raise Unobservable(f"{self.url} sends too much.", "Use a narrower address.")
        except httpx2.HTTPError as error:
            problem = f"{self.url} does not answer ({type(error).__name__})."
            raise Unobservable(problem, "Check the address and the network.") from None
        answer = without_keys(data.decode("latin-1"), [token]).encode("latin-1")
        return Seen(from_json(answer, self.url, self.key), f"Read {self.describe()}.")
