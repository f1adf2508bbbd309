"""While the dashboard runs: wake goals that are due, that have news, or whose process died."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlmodel import col, select

from supervisor.errors import EXPECTED, SupervisorError, explain
from supervisor.goals.status import inbox
from supervisor.goals.status.records import is_at_work
from supervisor.goals.status.webhook import announce
from supervisor.runs.goals import has_news
from supervisor.runs.runner import Runner
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, Status

_TICK_SECONDS = 0.5
_QUIET_SECONDS = 60  # after a fault
_LOG = logging.getLogger("coldframe")


@contextmanager
def scheduling(home: Home, runner: Runner) -> Iterator[None]:
    ending = threading.Event()

    def repeat(job: Callable[[], None]) -> None:
        pause = 0.0
        while not ending.wait(pause):
            try:
                job()
                pause = _TICK_SECONDS
            except Exception as error:
                traceback = None if isinstance(error, EXPECTED) else error
                _LOG.warning("Warning: %s %s", *explain(error), exc_info=traceback)
                pause = _QUIET_SECONDS

    jobs = lambda: wake(home, runner), lambda: announce(home)
    threads = [threading.Thread(target=repeat, args=(job,), daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        ending.set()
        threads[0].join()  # not the other, which may be waiting for the webhook


def wake(home: Home, runner: Runner) -> None:
    """Work on a source goes on only if the person began it, and it then had to wait."""
    query = select(Goal).where(col(Goal.accepted), ~col(Goal.paused), ~col(Goal.archived))
    for goal in home.all(query):
        if not goal.dimensions or is_at_work(home, goal):
            continue
        goal = home.get(Goal, goal.id)  # its owner may have finished a moment ago
        # An earlier release left a complete goal with no next observation.
        is_due = goal.status == Status.COMPLETE if goal.due is None else goal.due <= time.time()
        with suppress(SupervisorError):  # another process was quicker
            if goal.running:
                runner.start_goal(goal, None)
            elif (is_due or has_news(home, goal)) and not inbox.is_flagged(home, goal):
                is_waiting = goal.status == Status.WAITING
                is_open = is_waiting or goal.status == Status.ACTIVE
                work = is_due and is_open and not goal.options.reopened
                on_source = is_waiting and goal.options.on_source
                runner.start_goal(goal, None, work=work, on_source=on_source, once=False)
