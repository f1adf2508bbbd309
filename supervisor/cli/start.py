"""A command's start is mostly imports, and two things make them slower than they need be."""

import gc
import os


def begin_imports() -> None:
    gc.disable()  # what is imported is never garbage, yet would be searched again and again
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would open every installed package


def end_imports() -> None:
    """No later collection looks at what there is now, not even the one at exit."""
    gc.freeze()
    gc.enable()
