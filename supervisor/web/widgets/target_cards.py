"""Each target in brief."""

from dataclasses import dataclass
from pathlib import Path

from corpus.target import parse_target
from supervisor.errors import EXPECTED
from supervisor.models.replay import recorded_examples
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.targets.built_in import is_outdated, kind_of
from supervisor.targets.registry import list_targets
from supervisor.targets.state import folder_of, read_config


@dataclass(frozen=True)
class Card:
    target: Registration
    task: str
    kind: str | None  # None for the person's own
    is_outdated: bool
    is_recorded: bool
    is_broken: bool = False  # `task` then says why


def target_cards(home: Home) -> list[Card]:
    recorded = recorded_examples()
    return [_card(one, one.example and one.name in recorded) for one in list_targets(home)]


def _card(target: Registration, is_recorded: bool) -> Card:
    try:
        task, is_broken = _task(target), False
    except EXPECTED as error:
        task, is_broken = str(error), not target.example  # an example is copied anew
    return Card(target, task, kind_of(target), is_outdated(target), is_recorded, is_broken)


def _task(registration: Registration) -> str:
    folder = Path(registration.folder) if registration.example else folder_of(registration)
    if registration.config:
        return parse_target(registration.config.encode()).task
    return read_config(folder)[1].task
