"""Which model a cycle uses: the configured server's, a found server's, or one we serve."""

import os
import re
import socket
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from supervisor.errors import ModelError
from supervisor.models import ollama
from supervisor.models.endpoint import Endpoint
from supervisor.settings import Settings

STARTER = "HuggingFaceTB/SmolLM2-135M-Instruct"

# Coding models that call tools, by the GB of memory that each needs, with its download in GB.
_RECOMMENDED = (
    (30, "unsloth/Qwen3-Coder-30B-A3B-Instruct-GGUF:Q4_K_M", 18.6),
    (12, "Qwen/Qwen2.5-Coder-7B-Instruct-GGUF:Q4_K_M", 4.7),
    (0, "unsloth/Qwen3-4B-Instruct-2507-GGUF:Q4_K_M", 2.5),
)
_PROVIDERS = {
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY", "gpt-5.4-mini"),
    "anthropic": ("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", "claude-sonnet-5-6"),
}
_HUB_NAME = re.compile(r"[\w.-]+/[\w.-]+(:[\w.-]+)?")
_SEEING = re.compile(r"vl\b|vlm|vision|tars|fara|holo|molmo", re.IGNORECASE)
_SIZE = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)([mb])(?![a-z\d])")


class Choice(BaseModel, frozen=True):
    """Holds no key, so it can be stored and shown."""

    origin: Literal["configured", "found", "served", "replay", "workers"]
    name: str
    address: str = ""
    offer_gb: float = 0  # set when the model is our suggestion, to be asked about first

    def __str__(self) -> str:
        where = "in Ollama's cloud, through" if ollama.is_cloud_name(self.name) else "on"
        return {
            "configured": f"{self.name}, {where} the configured server at {self.address}",
            "found": f"{self.name}, {where} the server found at {self.address}",
            "served": f"{self.name}, served by Coldframe",
            "workers": f"each worker's own{f' ({self.name})' if self.name else ''}",
            "replay": f"none; this is a replay of replies recorded from {self.name}",
        }[self.origin]

    @property
    def is_tiny(self) -> bool:
        """At 1.5 billion parameters and below, models cannot work with tools."""
        sizes = _SIZE.findall(self.name.lower().rpartition("/")[2])
        billions = [float(number) / (1000 if unit == "m" else 1) for number, unit in sizes]
        return bool(billions) and max(billions) <= 1.5


def choose_model(settings: Settings, name: str | None = None, *, example: bool = False) -> Choice:
    """Raises ModelError if the configured server is down or nothing can run `name`."""
    name = name or settings.model or None
    if endpoint := configured_endpoint(settings):
        return _on_configured(endpoint, settings, name)
    found = discover(settings.model_ports, with_cloud=bool(name))
    for choice in found:
        if name is None or choice.name in (name, f"{name}:latest"):
            return choice
    if name is None:
        return Choice(origin="served", name=STARTER) if example else _recommended()
    if served := _servable(name):
        return served
    offers = f" Running servers offer: {', '.join(c.name for c in found[:10])}." if found else ""
    raise ModelError(
        f"No running server offers the model {name!r}, and it is no folder or hub name.",
        f"Start its server, or name a folder, a .gguf file or a hub's owner/name.{offers}",
    )


def choose_vision_model(settings: Settings, text_model: Choice) -> Choice:
    """The one that is set; else a server's model whose name suggests eyes; else the text model."""
    if settings.vision_model:
        return choose_model(settings, settings.vision_model)
    if text_model.origin == "served":
        raise ModelError(
            "An operator needs a model that can see, and none is set.",
            "Set COLDFRAME_VISION_MODEL to one that can point at a screen, such as Qwen3-VL.",
        )
    endpoint = Endpoint(text_model.address)
    offered = [] if settings.provider or not endpoint.is_local else endpoint.offered() or []
    seeing = ollama.without_cloud(endpoint, list(filter(_SEEING.search, offered)))
    name = next(iter(seeing), text_model.name)
    return text_model.model_copy(update={"name": name})


def configured_endpoint(settings: Settings) -> Endpoint | None:
    """Only this server is ever sent a key."""
    key = settings.api_key.get_secret_value() if settings.api_key else None
    if not settings.provider:
        url = settings.base_url
        return Endpoint(url, key, prefix=settings.server_prefix) if url else None
    usual_url, key_variable, _ = _PROVIDERS[settings.provider]
    if not (key := key or os.environ.get(key_variable, "").strip()):
        remedy = f"Set {key_variable}, or enter one under Settings on the dashboard."
        raise ModelError(f"The provider {settings.provider} needs a key.", remedy)
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"{key_variable} holds a character that no key has.", "Copy it again.")
    return Endpoint(settings.base_url or usual_url, key)


def as_examiner(settings: Settings) -> Settings:
    """With the examiner's own server, if it has one. The main server's key goes to no other."""
    return settings.on_server_of("examiner") if settings.examiner_base_url else settings


def as_scorer(settings: Settings) -> Settings:
    """With the scoring model's own server, if it has one."""
    return settings.on_server_of("scoring") if settings.scoring_base_url else settings


def as_claude(settings: Settings) -> Settings:
    """The settings of the `claude_api` agent. Another server's key and models are left behind."""
    if settings.provider == "anthropic":
        return settings
    return settings.model_copy(
        update={
            "provider": "anthropic",
            "base_url": settings.claude_url,
            "model": settings.claude_model,
            "api_key": None,
            "scoring_model": settings.scoring_base_url and settings.scoring_model,
            "vision_model": None,
        }
    )


def _on_configured(endpoint: Endpoint, settings: Settings, name: str | None) -> Choice:
    if settings.provider:
        name = name or _PROVIDERS[settings.provider][2]
    else:
        offered = endpoint.offered() or []
        # A router takes variants of what it lists, such as owner/name:nitro.
        is_offered = not offered or name in offered or str(name).rpartition(":")[0] in offered
        if name and not is_offered and (served := _servable(name)):
            return served
        name = name or _best(ollama.without_cloud(endpoint, offered))
        if offered and not name:
            raise ModelError(
                f"The server at {endpoint.address} passes all of its models on to Ollama's cloud.",
                f"Pull a local one, or send your code there by naming one: --model {offered[0]}.",
            )
        if not name:
            raise ModelError(
                f"The server at {endpoint.address} lists no model.",
                f"Check {endpoint.prefix}BASE_URL (it usually ends in /v1) and "
                f"{endpoint.prefix}API_KEY, or name the model with {endpoint.prefix}MODEL.",
            )
    return Choice(origin="configured", name=name, address=endpoint.address)


def discover(ports: tuple[int, ...], *, with_cloud: bool) -> list[Choice]:
    found = []
    for port in ports:
        with suppress(OSError, OverflowError, ModelError):
            socket.create_connection(("127.0.0.1", port), timeout=0.5).close()
            endpoint = Endpoint(f"http://127.0.0.1:{port}/v1")
            names = sorted(endpoint.offered(timeout=3) or [], key=_is_not_for_code)
            names = names if with_cloud else ollama.without_cloud(endpoint, names)
            found += [Choice(origin="found", name=name, address=endpoint.address) for name in names]
    return found


def _best(names: list[str]) -> str | None:
    return min(names, key=_is_not_for_code, default=None)


def _is_not_for_code(name: str) -> bool:
    return not re.search("code|devstral", name.lower())


def _servable(name: str) -> Choice | None:
    path = Path(os.path.expanduser(name))
    if path.is_dir() or (path.is_file() and path.suffix == ".gguf"):
        return Choice(origin="served", name=str(path.absolute()))
    if _HUB_NAME.fullmatch(name) and not name.startswith("."):
        return Choice(origin="served", name=name)
    return None


def _recommended() -> Choice:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    name, size = next((name, size) for needs, name, size in _RECOMMENDED if memory >= needs)
    return Choice(origin="served", name=name, offer_gb=size)
