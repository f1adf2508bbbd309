"""From a choice of model to one that answers."""

from contextlib import ExitStack, closing
from typing import Self

from supervisor.models.choice import Choice, configured_endpoint
from supervisor.models.endpoint import Endpoint
from supervisor.models.local.serving import serving
from supervisor.models.providers.remote import RemoteModel
from supervisor.progress import Progress
from supervisor.settings import Settings
from zencode.model import Model


class ModelPool:
    """Opens each model once, whatever it is needed for, and closes them all at the end."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self._open: dict[Choice, Model] = {}
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def beside(self, settings: Settings) -> "ModelPool":
        """A pool for another server, which is closed with this one."""
        return self._stack.enter_context(ModelPool(settings, self._progress))

    def open(self, choice: Choice) -> Model:
        if choice not in self._open:
            endpoint, name = Endpoint(choice.address), choice.name
            if choice.origin == "served":
                server = serving(name, self._settings.cache, self._progress)
                endpoint, name = self._stack.enter_context(server)
            elif choice.origin == "configured":
                endpoint = configured_endpoint(self._settings) or endpoint
            model = self._kind(choice)(endpoint, name, self._settings, self._progress.warn)
            self._open[choice] = self._stack.enter_context(closing(model))
        return self._open[choice]

    def _kind(self, choice: Choice) -> type[RemoteModel]:
        """Each SDK is slow to import, so only the one in use is."""
        if choice.origin == "configured" and self._settings.provider == "anthropic":
            from supervisor.models.providers.anthropic import ClaudeModel

            return ClaudeModel
        from supervisor.models.providers.openai import ServerModel

        return ServerModel
