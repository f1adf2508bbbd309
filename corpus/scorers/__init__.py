"""One file for each scorer. They are found here, so a new one is registered nowhere."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from corpus.scorer import AimWords, Scorer


@cache
def all_scorers() -> list[type[Scorer]]:
    files = (f"{__name__}.{one.name}" for one in iter_modules(__path__) if not one.ispkg)
    found = (
        thing
        for file in files
        for thing in vars(import_module(file)).values()
        if isinstance(thing, type) and issubclass(thing, Scorer) and thing.__module__ == file
    )
    return sorted((one for one in found if hasattr(one, "kind")), key=lambda one: one.rank)


def all_aims() -> dict[str, AimWords]:
    return {aim: words for one in all_scorers() for aim, words in one.aims.items()}
