"""The sandbox that a cycle has: probed, and with spares."""

from contextlib import contextmanager

from sandbox.engine import find_engine
from sandbox.image import prepare_image
from sandbox.sandbox import Sandbox
from supervisor.settings import load_settings
from supervisor.store.tables.core import new_id


@contextmanager
def warm_sandbox():
    settings = load_settings()
    with find_engine(settings.docker_host) as engine:
        image = prepare_image(
            engine, settings.image, pull=settings.pull, cache=settings.cache, say=print
        )
        with Sandbox(engine, image, label=new_id()).with_spares() as sandbox:
            sandbox.verify()
            yield sandbox
