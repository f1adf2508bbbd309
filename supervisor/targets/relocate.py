"""Point a target at its moved folder, or remove it. Neither touches the project or any record."""

import os
from pathlib import Path

from sqlmodel import col, select

from corpus.target import CONFIG
from quarantine.journal import follow_move
from supervisor.errors import SupervisorError
from supervisor.store.cycle_status import IS_UNFINISHED
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow, Registration
from supervisor.store.tables.goals import Goal
from supervisor.targets.built_in import kind_of
from supervisor.targets.registry import peek_target
from supervisor.targets.state import read_config, source_lock


def move_target(home: Home, name: str, folder: Path) -> list[Registration]:
    """Returns it, and the other targets that were in its folder and moved with it."""
    target, new = _persons_own(home, name), Path(os.path.expanduser(folder)).resolve()
    _check_is_its_folder(target, new)
    with home.lock("targets"):
        old = Path(target.folder)
        others = home.all(select(Registration).where(Registration.name != name))
        moved = [target, *(one for one in others if _moves_along(one, old, new))]
        for one in moved:
            one.folder = str(new / Path(one.folder).relative_to(old))
            with home.lock(f"target-{one.name}"):  # `source_lock` would look for the old folder
                follow_move(home.journals(one.name), Path(one.folder))
                home.save(one)
    return moved


def remove_target(home: Home, name: str) -> Registration:
    """Its records go by its name, so they are back when its folder is added again."""
    target = _persons_own(home, name)
    _check_is_unused(home, name)
    if Path(target.folder).is_dir():
        with source_lock(home, name):  # which settles a write that a crash left half done
            pass
    with home.lock("targets"), home.lock(f"target-{name}"), home.transaction() as session:
        session.delete(target)
    return target


def _persons_own(home: Home, name: str) -> Registration:
    target = peek_target(home, name)
    if kind := kind_of(target):
        raise SupervisorError(
            f"{name} comes with Coldframe ({kind}), and cannot be moved or removed.",
            f"To start it over, delete {target.folder}.",
        )
    return target


def _check_is_its_folder(target: Registration, folder: Path) -> None:
    remedy = f"Name the folder that used to be {target.folder}."
    if not folder.is_dir():
        raise SupervisorError(f"There is no folder {folder}.", remedy)
    if target.config:
        return
    if not (folder / CONFIG).exists():
        raise SupervisorError(f"{folder} has no {CONFIG}.", remedy)
    if (name := read_config(folder)[1].name) != target.name:
        raise SupervisorError(f"{folder} holds the target {name}, not {target.name}.", remedy)


def _moves_along(target: Registration, old: Path, new: Path) -> bool:
    """One that a goal made for the same folder, or one below it whose own folder is gone."""
    folder = Path(target.folder)
    if not folder.is_relative_to(old):
        return False
    return folder == old or (not folder.is_dir() and (new / folder.relative_to(old)).is_dir())


def _check_is_unused(home: Home, name: str) -> None:
    goals = select(Goal).where(Goal.target == name, ~col(Goal.archived))
    if goal := home.first(goals):
        raise SupervisorError(
            f"The goal “{goal.text:.80}” is about {name}.",
            f"Archive it first, on its page or with `coldframe goal archive {goal.id}`.",
        )
    is_open = IS_UNFINISHED & col(CycleRow.goal).is_(None)
    if cycle := home.first(select(CycleRow).where(CycleRow.target == name, is_open)):
        raise SupervisorError(
            f"The cycle {cycle.id} on {name} has not ended.", "Stop it first, on its page."
        )
