"""Asking a model through the pool."""

from contextlib import contextmanager

from supervisor.models.pool import ModelPool
from zencode.model import Prompt

HELLO = Prompt([{"role": "user", "content": "Hello"}])


@contextmanager
def open_model(choice, settings, progress):
    with ModelPool(settings, progress) as models:
        yield models.open(choice)
