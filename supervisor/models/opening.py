"""From a choice of model to one that answers."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from supervisor.models.choice import Choice, configured_endpoint
from supervisor.models.client import ServerModel
from supervisor.models.endpoint import Endpoint
from supervisor.models.serving import serving
from supervisor.progress import Progress
from supervisor.settings import Settings
from zencode.model import Model


@contextmanager
def open_model(choice: Choice, settings: Settings, progress: Progress) -> Iterator[Model]:
    with ExitStack() as stack:
        endpoint, name = Endpoint(choice.address), choice.name
        if choice.origin == "served":
            endpoint, name = stack.enter_context(serving(name, settings.cache, progress))
        elif choice.origin == "configured":
            endpoint = configured_endpoint(settings) or endpoint
        yield stack.enter_context(closing(ServerModel(endpoint, name, settings, progress.warn)))
