"""Where a model answers, and what a server offers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

from supervisor.errors import ModelError, Outage
from supervisor.models import urls

if TYPE_CHECKING:  # it is slow to import, and scoring or steering a goal needs no model
    import ssl

    import openai


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str | None = field(default=None, repr=False)
    preset: Mapping[str, Any] = field(default_factory=dict)  # overrides in every request
    prefix: str = "COLDFRAME_"  # of the variables that set it

    @property
    def address(self) -> str:
        return urls.address(self.base_url)

    @property
    def is_local(self) -> bool:
        return urls.is_local(self.base_url)

    def connect(self, timeout: float) -> "openai.OpenAI":
        import openai

        # Each value that is left out, the SDK would take from OPENAI_* in the environment.
        return openai.OpenAI(
            base_url=self.base_url,
            api_key=self.api_key or "none",
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
            timeout=openai.Timeout(timeout, connect=min(timeout, 10)),
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                trust_env=not self.is_local, verify=_local_trust() if self.is_local else True
            ),
        )

    def offered(self, timeout: float = 10) -> list[str] | None:
        """The chat models that the server lists, or None if it answers but not with a list.

        Raises ModelError if nothing answers.
        """
        import openai

        try:
            with self.connect(timeout) as client:
                names = [str(model.id) for model in client.models.list().data]
        except openai.APIConnectionError as error:
            raise self.unreachable() from error
        except (openai.APIError, AttributeError, TypeError, ValueError):
            return None
        return [name for name in names if not any(w in name.lower() for w in ("embed", "rerank"))]

    def unreachable(self) -> ModelError:
        return Outage(
            f"The model server at {self.address} does not answer.",
            f"Start it, or correct {self.prefix}BASE_URL. `coldframe doctor` tests the connection.",
        )


@cache
def _local_trust() -> "ssl.SSLContext":
    """What a client would trust anyway. Loading it takes longer than a local server's answer."""
    import httpx2

    return httpx2.create_ssl_context(trust_env=False)
