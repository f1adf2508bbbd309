"""Start, resume and stop a night. Each step reads the tables first, so a crash loses nothing."""

import threading
import time
from contextlib import ExitStack
from functools import partial

from sandbox.engine import find_engine
from sandbox.errors import Stopped
from supervisor.cycles.plan import DownloadOffer
from supervisor.durations import roughly
from supervisor.errors import (
    ModelError,
    SupervisorError,
    explain,
    log_if_unexpected,
    unless_disk_full,
)
from supervisor.progress import Progress, Silent
from supervisor.queue.budget import is_used_up, next_share, spent_by
from supervisor.queue.entries import begin, entries_of, options_of, unfinished_entries
from supervisor.queue.nights import claim_queue, night_status, unfinished_night
from supervisor.queue.plans import Planner
from supervisor.queue.turn import NightResources, Turn
from supervisor.runs.runner import Runner
from supervisor.store.cycle_status import PAUSED_BY_PERSON
from supervisor.store.home import Home
from supervisor.store.tables.queue import Night

_FOR_THE_REST = "Run the queue again for the rest."


def start_night(
    home: Home,
    runner: Runner,
    progress: Progress,
    seconds: float | None = None,
    tokens: int | None = None,
    download: bool = False,
) -> tuple[Night, threading.Thread]:
    """A new night, or the one that was cut short. The thread ends with it, and updates it."""
    if not (lock := claim_queue(home)):
        raise SupervisorError(
            "The queue is running already.", "It also takes the cycles that you add meanwhile."
        )
    with ExitStack() as ownership:
        ownership.callback(lock.release)
        queue, earlier = unfinished_entries(home), unfinished_night(home)
        for entry in queue if download else ():
            home.update(entry, options=entry.options | {"download": True})
        night = earlier or Night(max_seconds=seconds, max_tokens=tokens)
        if earlier:
            _resume(home, night, progress, seconds, tokens)
        planner = Planner(home, night)
        refused = planner.plan_ahead(queue)
        if not earlier:
            _check_it_can_begin(home, len(queue), [error for _, error in refused])
            home.save(night)
        for entry, error in refused:
            progress.warn(f"Entry {entry.id} cannot start yet. {' '.join(explain(error))}")
        work = partial(_work, NightResources(home, night, runner, planner, progress))
        return night, runner.start_beside(work, ownership.pop_all())


def stop_night(home: Home, runner: Runner) -> None:
    """Quarantine the best of the cycle under way, whichever process owns it. The rest wait."""
    if night := unfinished_night(home):
        home.update(night, stop_requested=True)
        if night_status(home, night) in ("paused", "interrupted"):
            start_night(home, runner, Silent())


def take_up_night(home: Home, runner: Runner) -> None:
    """Go on with one whose process died."""
    if (night := unfinished_night(home)) and night_status(home, night) == "interrupted":
        start_night(home, runner, Silent())


def _work(resources: NightResources) -> None:
    try:
        status, (outcome, remedy) = "finished", _take_turns(resources)
    except Stopped:
        status, remedy = "paused", ""
        outcome = "It was interrupted." if resources.runner.is_ending() else PAUSED_BY_PERSON
    except Exception as error:
        log_if_unexpected("The queue", error)
        status, (outcome, remedy) = "paused", explain(error)
    ending = {"status": status, "outcome": outcome, "remedy": remedy, "seen": time.time()}
    resources.night.sqlmodel_update(ending)  # for the caller, even if it cannot be stored
    with unless_disk_full():
        resources.home.update(resources.night, **ending)


def _take_turns(resources: NightResources) -> tuple[str, str]:
    """Returns why cycles were left waiting, if any were, and what to do."""
    home, night = resources.home, resources.night
    while queue := unfinished_entries(home):
        if resources.runner.is_ending():
            raise Stopped
        entry, spent = queue[0], spent_by(home, (e for e in entries_of(home, night) if e.ended))
        if not entry.night and home.get(Night, night.id).stop_requested:
            return "You stopped it.", _FOR_THE_REST
        if not entry.night and is_used_up(night, spent):
            return "Its budget was used up.", _FOR_THE_REST
        if begin(home, entry, night):
            share = next_share(night, spent, [options_of(one) for one in queue])
            tokens = f" and {share.tokens:,} tokens" if share.tokens else ""
            resources.progress.say(
                f"Entry {entry.id}: cycle {entry.cycle} on {entry.target}, "
                f"for at most {roughly(share.seconds)}{tokens}"
            )
            Turn(resources, entry, share).take()
    return "", ""


def _check_it_can_begin(home: Home, entries: int, errors: list[Exception]) -> None:
    """What is missing now is more likely a mistake than an outage, and the person is still here."""
    if not entries:
        raise SupervisorError("The queue is empty.", "Add a cycle to it first.")
    if offer := next((error for error in errors if isinstance(error, DownloadOffer)), None):
        raise offer
    if sum(isinstance(error, ModelError) for error in errors) == entries:
        raise errors[0]
    with find_engine(home.settings.docker_host):
        pass


def _resume(
    home: Home, night: Night, progress: Progress, seconds: float | None, tokens: int | None
) -> None:
    """What it has spent counts against a budget, unless the person has since queued more."""
    spent = spent_by(home, entries_of(home, night))
    is_renewed = any(entry.created > night.seen for entry in unfinished_entries(home))
    if seconds:
        home.update(night, max_seconds=seconds + spent.seconds * is_renewed)
    if tokens:
        home.update(night, max_tokens=tokens + spent.tokens * is_renewed)
    home.update(night, status="running", outcome="", remedy="", seen=time.time())
    left = f", with {roughly(night.max_seconds - spent.seconds)} left" if night.max_seconds else ""
    progress.say(f"Going on with the night that was cut short{left}.")
