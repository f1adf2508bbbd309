"""Settings: from flags, then the environment, then `config.toml` in the home.

A key that was entered on the dashboard lies in `keys.json`, and counts only for its own server.
"""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import (
    AliasChoices,
    Field,
    HttpUrl,
    PrivateAttr,
    SecretStr,
    TypeAdapter,
    ValidationError,
    field_validator,
)
from pydantic_settings import (
    BaseSettings,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from corpus.behaviour.report import CALLS
from corpus.errors import closest
from corpus.text import decode
from operators.coordinates import Space, preset
from operators.prompt import Dialect
from supervisor.errors import SupervisorError

CONFIG_FILE, KEYS_FILE = "config.toml", "keys.json"
SERVER_SETTINGS = {
    "api_key": ("base_url", "provider"),
    "examiner_api_key": ("examiner_base_url",),
    "scoring_api_key": ("scoring_base_url",),
}
"""For each key, the settings that say which server gets it."""

SavedKeys = dict[str, dict[str, str]]
"""By setting, then by server."""

_Positive = Annotated[int, Field(gt=0)]
_Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]
_JSON_SAMPLES = {
    "models": '{"reviewer": "my-model"}',
    "coordinates": '{"my-model": "thousand"}',
    "prices": '{"my-model": [3, 15]}',
}
_Seconds = Annotated[float, Field(gt=0, le=10**7)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COLDFRAME_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("coldframe"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("coldframe"))
    database_url: SecretStr | None = None

    docker_host: str | None = Field(None, validation_alias=AliasChoices("docker_host"))
    image: str | None = None
    pull: bool = True
    spare_containers: int = Field(3, ge=0, le=16)

    base_url: str | None = None
    api_key: SecretStr | None = None
    provider: Literal["openai", "anthropic"] | None = None
    model: str | None = None
    model_ports: Annotated[tuple[int, ...], NoDecode] = (11434, 1234, 8000, 8080, 9931)
    model_timeout: _Seconds = 600
    reply_tokens: _Positive = 4096
    context_tokens: int = Field(32_000, ge=1000)
    temperature: float = Field(0.7, ge=0, le=2)
    style: Literal["auto", "tools", "fence"] = "auto"

    models: dict[str, str] = {}  # by role, in place of `model`
    scoring_model: str | None = None
    scoring_base_url: str | None = None
    scoring_api_key: SecretStr | None = None
    scoring_at_once: int = Field(4, ge=1, le=32)
    examiner_model: str | None = None
    examiner_base_url: str | None = None
    examiner_api_key: SecretStr | None = None
    prices: dict[str, tuple[_Price, _Price]] = {}  # for a million tokens read, and written

    vision_model: str | None = None
    parser: str = "action-parser"
    coordinates: dict[str, Space] = {}
    dialect: Dialect = "json"
    click_labels: bool = False
    operator_steps: _Positive = 30
    operator_seconds: _Seconds = 3600

    attempt_steps: _Positive = 30
    attempt_tokens: _Positive = 200_000
    attempt_seconds: _Seconds = 1800
    recalled_attempts: int = Field(4, ge=0, le=50)
    parallel_attempts: int = Field(1, ge=1, le=32)
    behaviour_calls: int = Field(CALLS, ge=0, le=400_000)
    worker_timeout: float = Field(30, ge=2, le=3600)

    goal_loops: _Positive = 50
    goal_tokens: _Positive = 5_000_000
    goal_seconds: _Seconds = 12 * 3600
    webhook_url: SecretStr | None = None  # its path is often its password
    keep_awake: bool = True

    enabled_agents: Annotated[tuple[str, ...], NoDecode] = ()
    claude_url: str | None = None
    claude_model: str | None = None
    github_url: str = "https://api.github.com"
    github_token: SecretStr | None = None
    github_repo: str | None = None
    a2a_url: str | None = None
    a2a_token: SecretStr | None = None

    @property
    def results(self) -> Path:
        """The folder of the visible results that are kept for the search."""
        return self.home / "results"

    def space_of(self, model: str) -> Space:
        return self.coordinates.get(model) or preset(model)

    def server_for(self, key: str) -> str:
        """Names the server that gets the key of that setting. Empty if there is none."""
        return " ".join(filter(None, (getattr(self, name) for name in SERVER_SETTINGS[key])))

    _server_prefix: str = PrivateAttr("")

    @property
    def server_prefix(self) -> str:
        """Of the variables that `base_url`, `api_key` and `model` stand for, for a remedy."""
        return variable(self._server_prefix)

    def on_server_of(self, role: Literal["examiner", "scoring"]) -> "Settings":
        other = {name: getattr(self, f"{role}_{name}") for name in ("base_url", "api_key")}
        own = self.model_copy(update={**other, "provider": None, "model": None})
        own._server_prefix = f"{role}_"
        return own

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return Path(os.path.expanduser(path)).resolve()

    @field_validator("model_ports", mode="before")
    @classmethod
    def _split(cls, ports: Any) -> Any:
        if os.environ.get("COLDFRAME_MODEL_PORTS") == "":  # for the others, empty means unset
            return []
        if not isinstance(ports, str):
            return ports
        return [] if ports.lower() in ("none", "off") else ports.replace(",", " ").split()

    @field_validator("enabled_agents", mode="before")
    @classmethod
    def _listed(cls, names: Any) -> Any:
        return names.replace(",", " ").split() if isinstance(names, str) else names

    @field_validator("webhook_url")
    @classmethod
    def _is_secretly_http(cls, url: SecretStr | None) -> SecretStr | None:
        return url if url and cls._is_http(url.get_secret_value()) else None

    @field_validator(
        "base_url", "examiner_base_url", "scoring_base_url", "claude_url", "github_url", "a2a_url"
    )
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url and not url.startswith(("http://", "https://")):
            raise ValueError("it should start with http:// or https://")
        try:
            return url and str(HttpUrl(url)).rstrip("/")
        except ValidationError as error:  # its own words quote the URL, with any password
            raise ValueError(error.errors()[0]["msg"]) from None

    @field_validator("api_key", "examiner_api_key", "scoring_api_key", "github_token", "a2a_token")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("it holds a character that no key has")
        return SecretStr(text) if text else None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings  # `load_settings` passes the file as arguments


def variable(setting: str) -> str:
    return "DOCKER_HOST" if setting == "docker_host" else f"COLDFRAME_{setting.upper()}"


def is_from_environment(setting: str) -> bool:
    return bool(os.environ.get(variable(setting)))


def config_text(folder: Path) -> str:
    path = folder / CONFIG_FILE
    return decode(path.read_bytes(), str(path)) if path.is_file() else ""


def saved_keys(folder: Path) -> SavedKeys:
    path = folder / KEYS_FILE
    try:
        return TypeAdapter(SavedKeys).validate_json(path.read_bytes()) if path.is_file() else {}
    except ValidationError:
        remedy = "Delete it, and enter the key again under Settings on the dashboard."
        raise SupervisorError(f"{path} is damaged.", remedy) from None


def settings_with(stored: dict[str, Any], keys: SavedKeys) -> Settings:
    """A saved key is left out unless its server is the one in use. Raises ValidationError."""
    settings = Settings(**stored)
    saved = {name: keys.get(name, {}).get(settings.server_for(name)) for name in SERVER_SETTINGS}
    bound: dict[str, Any] = {name: key for name, key in saved.items() if key}
    return Settings(**bound | stored) if bound else settings


def first_fault(error: ValidationError) -> tuple[str, str]:
    """The setting, and what is wrong with it."""
    fault = error.errors()[0]
    return str(fault["loc"][0]), fault["msg"].removeprefix("Value error, ")


def load_settings(folder: Path | None = None) -> Settings:
    """Raises SupervisorError that names the wrong setting and where it came from."""
    usual = os.environ.get("COLDFRAME_HOME") or platformdirs.user_data_path("coldframe")
    folder = folder or Path(os.path.expanduser(usual))
    path = folder / CONFIG_FILE
    try:
        stored = tomllib.loads(config_text(folder))
    except tomllib.TOMLDecodeError as error:
        raise SupervisorError(
            f"{path} is not valid TOML: {error}.", "Correct that line."
        ) from error
    known = Settings.model_fields.keys() - {"home"}
    for key in stored.keys() - known:
        meant = closest(key, known)
        remedy = f"Did you mean `{meant}`?" if meant else f"There are: {', '.join(sorted(known))}."
        raise SupervisorError(f"{path}: `{key}` is not a setting of this file.", remedy)
    try:
        return settings_with(stored, saved_keys(folder))
    except SettingsError as error:
        key = next(key for key in _JSON_SAMPLES if key in str(error))
        remedy = f"Write it as JSON: {_JSON_SAMPLES[key]}."
        raise SupervisorError(f"{variable(key)} is wrong.", remedy) from None
    except ValidationError as error:
        key, problem = first_fault(error)
        where = variable(key) if is_from_environment(key) else f"`{key}` in {path}"
        sample = _JSON_SAMPLES.get(key)
        remedy = f"Give it values like {sample}." if sample else "Correct or remove it."
        raise SupervisorError(f"{where} is wrong: {problem}.", remedy) from None
