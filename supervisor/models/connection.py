"""Which servers and models there are to choose from, and saving the choice with its keys."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

import tomlkit
from pydantic import ValidationError

from quarantine.blobs import write_durably
from supervisor.errors import FieldError, ModelError
from supervisor.models import ollama
from supervisor.models.choice import as_examiner, as_scorer, configured_endpoint, discover
from supervisor.models.redact import without_keys
from supervisor.models.urls import address
from supervisor.settings import (
    CONFIG_FILE,
    KEYS_FILE,
    SERVER_SETTINGS,
    Settings,
    config_text,
    first_fault,
    is_from_environment,
    load_settings,
    saved_keys,
    settings_with,
    variable,
)

PLAIN = (
    "provider",
    "base_url",
    "model",
    "examiner_base_url",
    "examiner_model",
    "scoring_base_url",
    "scoring_model",
)
"""The settings that can be saved, beside the keys."""


def offers(settings: Settings) -> dict[str, list[str]]:
    """The models of the configured servers and of those on this machine, by address."""
    found: dict[str, list[str]] = {}
    for choice in discover(settings.model_ports, with_cloud=False):
        found.setdefault(choice.address, []).append(choice.name)
    configured = {
        one.base_url: one for one in (as_scorer(settings), as_examiner(settings), settings)
    }
    for one in configured.values():
        with suppress(ModelError):
            if not one.provider and (endpoint := configured_endpoint(one)):
                names = ollama.without_cloud(endpoint, endpoint.offered(timeout=3) or [])
                found[endpoint.address] = [without_keys(name, [endpoint.api_key]) for name in names]
    return {server: names for server, names in found.items() if names}


def shown_value(settings: Settings, name: str) -> str:
    """Of a plain setting. An address is without its password."""
    value: str = getattr(settings, name) or ""
    return address(value) if value and name.endswith("_url") else value


def save_connection(
    settings: Settings,
    values: Mapping[str, str],
    keys: Mapping[str, str],
    removed: Collection[str] = (),
) -> Settings:
    """Save plain values and new keys in the home, and return `settings` with them.

    An empty value unsets its setting. A key goes if it is in `removed`, or if its server changes.
    Raises FieldError, and then nothing is saved. The caller holds the lock "settings".
    """
    folder = settings.home
    before = load_settings(folder)  # the file may have been edited since `settings` was read
    config, saved = tomlkit.parse(config_text(folder)), saved_keys(folder)
    changed = {name: new for name, new in values.items() if new != shown_value(before, name)}
    for name in filter(is_from_environment, (*changed, *keys, *removed)):
        problem = f"{variable(name)} is set in the environment, which comes first."
        raise FieldError(name, problem, "Start the dashboard without it.")
    for name, value in changed.items():
        if value:
            config[name] = value
        else:
            config.pop(name, None)
    try:
        after = settings_with({**config.unwrap(), **keys}, {})
    except ValidationError as error:
        name, problem = first_fault(error)
        raise FieldError(name, f"This was not saved: {problem}.", "Correct it.") from None

    for name in SERVER_SETTINGS:
        server = after.server_for(name)
        if name in keys or name in removed or server != before.server_for(name):
            config.pop(name, None)
            saved.pop(name, None)
        if name in keys:
            if not server:
                raise FieldError(name, "A key belongs to a server.", "Enter its address too.")
            saved[name] = {server: keys[name]}
    after = settings_with(config.unwrap(), saved)
    _keep_variables_to_their_servers(before, after)

    # The keys go first: after a crash between the two, a new key waits unused for its server.
    if saved != saved_keys(folder):
        _write(folder / KEYS_FILE, json.dumps(saved))
    if (text := config.as_string()) != config_text(folder):
        _write(folder / CONFIG_FILE, text)
    names = (*PLAIN, *SERVER_SETTINGS)
    return settings.model_copy(update={name: getattr(after, name) for name in names})


def _keep_variables_to_their_servers(before: Settings, after: Settings) -> None:
    """A key in the environment cannot be cleared, so its server has to stay."""
    for key, (url, *_) in SERVER_SETTINGS.items():
        if is_from_environment(key) and after.server_for(key) != before.server_for(key):
            raise FieldError(
                url,
                f"The key in {variable(key)} would go to another server.",
                "Start the dashboard without that variable, and enter the key here.",
            )
    is_as_before = (
        after.server_for("api_key") == before.server_for("api_key") and not before.api_key
    )
    if after.provider and after.base_url and not after.api_key and not is_as_before:
        raise FieldError(
            "api_key",
            "Without a key of its own, this address would get the provider's usual key.",
            "Enter its key, or leave the address empty.",
        )


def _write(path: Path, text: str) -> None:
    write_durably(path.resolve(), text.encode(), private=True)
