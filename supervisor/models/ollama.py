"""What Ollama says only on its own API, beside the OpenAI-compatible one."""

import re
from typing import Any

from supervisor.models.endpoint import Endpoint

_CLOUD = re.compile(r":(.*-)?cloud$")


def is_cloud_name(name: str) -> bool:
    return bool(_CLOUD.search(name))


def without_cloud(endpoint: Endpoint, names: list[str]) -> list[str]:
    """A local Ollama also lists models that it passes on to its cloud, and under any alias."""
    listed = _models(endpoint, "tags") if names else []
    hosted = {one.get("name") for one in listed if one.get("remote_host")}
    return [name for name in names if name not in hosted and not is_cloud_name(name)]


def context_of(endpoint: Endpoint, name: str) -> int | None:
    """In tokens, if the model is loaded."""
    loaded = (one for one in _models(endpoint, "ps") if one.get("name") in (name, f"{name}:latest"))
    tokens = next(loaded, {}).get("context_length")
    return tokens if isinstance(tokens, int) and tokens > 0 else None


def _models(endpoint: Endpoint, listing: str) -> list[dict[str, Any]]:
    """Empty for any other server."""
    import openai

    url = f"{endpoint.base_url.removesuffix('/v1')}/api/{listing}"
    try:
        with endpoint.connect(timeout=3) as client:
            answer: Any = client.get(url, cast_to=object)
        return [dict(one) for one in answer["models"]]
    except (openai.APIError, LookupError, TypeError, ValueError):
        return []
