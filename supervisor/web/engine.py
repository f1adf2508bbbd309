"""An engine that stays up between pages. Starting Podman's service for each would take a second."""

import threading
from contextlib import suppress

from docker.errors import DockerException

from sandbox.engine import Engine, find_engine
from sandbox.errors import SandboxError
from supervisor.settings import Settings


class KeptEngine:
    """Found when a page first needs it, and found anew if it has gone."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self._engine: Engine | None = None

    @property
    def settings(self) -> Settings:
        """The home's, with the address of this engine if there is one."""
        if self._settings.docker_host:
            return self._settings
        with self._lock, suppress(SandboxError):
            if not (self._engine and _answers(self._engine)):
                self.close()
                self._engine = find_engine()
            return self._settings.model_copy(update={"docker_host": self._engine.url})
        return self._settings

    def close(self) -> None:
        if self._engine:
            with self._engine:
                self._engine = None


def _answers(engine: Engine) -> bool:
    try:
        return engine.api.get(f"{engine.api.base_url}/_ping", timeout=5).ok
    except (DockerException, OSError):
        return False
