"""The names and ids that a shell offers on Tab. Looking them up changes nothing, and is silent."""

import re

from supervisor.cli.start import begin_imports

Offers = list[tuple[str, str]]
"""Each word with its description, which zsh and fish show beside it."""

_LONGEST_DESCRIPTION = 60


def targets() -> Offers:
    own = _offers("SELECT name, folder FROM registration WHERE NOT example ORDER BY name")
    from supervisor.targets.built_in import BUILT_IN, SHIPPED

    kinds = {name: "built in" if name in BUILT_IN else "example" for name in SHIPPED}
    return list((kinds | dict(own)).items())


def aims() -> list[str]:
    from corpus.scorers import all_aims

    return list(all_aims())


def goals() -> Offers:
    return _offers("SELECT id, text FROM goal WHERE NOT archived ORDER BY created")


def candidates(incomplete: str) -> Offers:
    """The newest of those that start so, since there may be thousands."""
    return _offers(
        "SELECT id, target || ', ' || verdict || ', ' || state FROM candidate"
        " WHERE id LIKE :start ORDER BY created DESC LIMIT 50",
        start=f"{incomplete}%",
    )


def cycles() -> Offers:
    return _offers(
        "SELECT id, target FROM run WHERE status IN ('running', 'paused') ORDER BY created"
    )


def entries() -> Offers:
    return _offers("SELECT CAST(id AS TEXT), target FROM entry WHERE ended IS NULL ORDER BY id")


def data_sources() -> Offers:
    return _offers("SELECT name, '' FROM datasource ORDER BY name")


def _offers(query: str, **values: str) -> Offers:
    """Plain SQL, because importing the tables would take longer than all the rest."""
    begin_imports()
    from supervisor.errors import EXPECTED
    from supervisor.settings import load_settings
    from supervisor.store.database import peek

    try:
        rows = peek(load_settings(), query, values)
    except EXPECTED:  # the command itself will say what is wrong
        return []
    return [(word, _inert(description)) for word, description in rows]


def _inert(text: str) -> str:
    """A model may have written it. Typer reads it as markup, and zsh then evaluates it."""
    return " ".join(re.findall(r"[\w%.,/-]+", text))[:_LONGEST_DESCRIPTION]
