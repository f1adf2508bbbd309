"""Put cycles into the queue, and take them out."""

import os
import time
from dataclasses import asdict, replace
from pathlib import Path

from sqlalchemy import delete, update
from sqlmodel import col, select

from supervisor.cycles.plan import CycleOptions, check_workers_can, plan_cycle
from supervisor.cycles.versions import start_from
from supervisor.errors import SupervisorError, about_field
from supervisor.progress import Progress
from supervisor.queue.nights import claim_queue
from supervisor.runs.recording import check_writable
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.queue import Night, QueueEntry
from supervisor.targets.init import target_for_task
from supervisor.targets.state import current_state


def add(
    home: Home,
    target: str,
    options: CycleOptions,
    progress: Progress,
    *,
    require: str | None = None,
    record: Path | None = None,
) -> QueueEntry:
    """What is wrong with the target is an error now. No model is needed until the queue runs."""
    if options.via == "page":
        raise SupervisorError(
            "A cycle on ZenCode's page needs you, and the queue runs without you.",
            "Start that cycle by itself.",
        )
    if options.workers:
        with about_field("workers"):
            check_workers_can(home, options)
    check_writable(record)
    registration = target_for_task(home, target, options.task, progress)
    state = current_state(home, registration)
    _ = state.corpus
    start_from(home, state, options.version)
    if options.replay:
        plan_cycle(home, registration, state, options)
    if options.model and os.path.exists(options.model):  # the queue may be run from elsewhere
        options = replace(options, model=os.path.abspath(options.model))
    entry = QueueEntry(
        target=registration.name,
        options=asdict(options),
        require=require,
        record=str(record.absolute()) if record else None,
    )
    home.save(entry)
    return entry


def add_again(home: Home, entry_id: int) -> QueueEntry:
    """A new entry like that one, unless such a one is in the queue."""
    earlier = home.get(QueueEntry, entry_id)
    with home.lock("queue-again"):  # a double click adds one
        for entry in unfinished_entries(home):
            if (entry.target, entry.options) == (earlier.target, earlier.options):
                return entry
        entry = QueueEntry(**earlier.model_dump(include={"target", "options", "require", "record"}))
        home.save(entry)
    return entry


def remove(home: Home, entry_id: int) -> None:
    """One that has begun stays in its night's report, and its cycle keeps its attempts."""
    home.get(QueueEntry, entry_id)
    with home.transaction() as session:
        is_waiting = col(QueueEntry.id) == entry_id, col(QueueEntry.night).is_(None)
        if session.exec(delete(QueueEntry).where(*is_waiting)).rowcount:
            return
    if (entry := home.get(QueueEntry, entry_id)).ended:
        raise SupervisorError(
            f"Entry {entry_id} has had its turn, and is no longer in the queue.",
            "`coldframe queue list` shows those that are.",
        )
    if not (lock := claim_queue(home)):
        raise SupervisorError(
            f"Entry {entry_id} is running.",
            "Press Stop on its cycle's page, and the queue goes on with the next.",
        )
    try:
        home.update(entry, ended=time.time(), outcome="You took it out of the queue.", remedy="")
    finally:
        lock.release()


def begin(home: Home, entry: QueueEntry, night: Night) -> bool:
    """Give it to the night. False if the person has just removed it."""
    with home.transaction() as session:
        given = update(QueueEntry).where(col(QueueEntry.id) == entry.id).values(night=night.id)
        return bool(session.exec(given).rowcount)


def unfinished_entries(home: Home) -> list[QueueEntry]:
    """The queue, in its order. Only the first can have begun."""
    query = select(QueueEntry).where(col(QueueEntry.ended).is_(None))
    return home.all(query.order_by(col(QueueEntry.id)))


def entries_of(home: Home, night: Night) -> list[QueueEntry]:
    """Those that have begun in that night."""
    query = select(QueueEntry).where(QueueEntry.night == night.id)
    return home.all(query.order_by(col(QueueEntry.id)))


def options_of(entry: QueueEntry) -> CycleOptions:
    return CycleOptions(**entry.options)


def cycle_of(home: Home, entry: QueueEntry) -> CycleRow | None:
    return home.first(select(CycleRow).where(CycleRow.id == entry.cycle))
