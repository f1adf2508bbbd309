"""Start, adopt and stop cycles and goals, each in a thread of the process that owns it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Self

from dbos import DBOS, SetWorkflowID

from supervisor.cycles.cycle import Cycle
from supervisor.errors import SupervisorError, unless_disk_full
from supervisor.goals.loop import GoalLoop
from supervisor.runs import workflow
from supervisor.runs.awake import kept_awake
from supervisor.runs.dispatch import Dispatcher
from supervisor.runs.goals import take_goal
from supervisor.runs.launch import VERSION, launch
from supervisor.runs.ownership import take_over
from supervisor.store.events import CycleProgress
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow, new_id
from supervisor.store.tables.goals import Goal, GoalRunOptions

_CLEAN_UP_SECONDS = 60
_POLL_SECONDS = 0.25  # each look costs DBOS several queries
_AFRESH = {"held": False, "page": None, "doing": "", "total": 0, "outcome": "", "remedy": ""}


@contextmanager
def _undisturbed() -> Iterator[None]:
    """An impatient second Ctrl-C would leave containers behind."""
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            restore.callback(
                signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN)
            )
        yield


class Runner:
    """One per process. Leaving the `with` block pauses its cycles and removes their containers."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._executor = f"coldframe-{new_id()}"
        self._interrupted = threading.Event()
        self._threads: list[threading.Thread] = []
        self._launching = threading.Lock()
        self._launched = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._interrupted.set()
        with _undisturbed():
            for thread in self._threads:
                thread.join(_CLEAN_UP_SECONDS)
        if self._launched:
            with unless_disk_full():
                DBOS.delete_queue(self._executor)
            DBOS.destroy()

    def start(self, cycle: CycleRow) -> threading.Thread:
        """Take the cycle, new or cut short, and drive it. The thread ends when it stops."""
        lock = take_over(self._home, cycle.id)
        if lock is None:
            raise SupervisorError(
                f"The cycle {cycle.id} is running already.", "Follow it on its page."
            )
        with ExitStack() as resources:
            resources.callback(lock.release)
            self._home.save(cycle)
            cycle = self._home.get(CycleRow, cycle.id)
            if cycle.status == "finished":
                raise SupervisorError(f"The cycle {cycle.id} has ended.", "Start another.")
            # A halted cycle's workflow has ended. A new one goes on from the rows.
            adopted = cycle.workflow if cycle.status == "running" else None
            self._home.update(cycle, status="running", workflow=adopted, **_AFRESH)
            return self._in_thread(self._drive, cycle.id, resources.pop_all())

    def start_goal(
        self, goal: Goal, options: GoalRunOptions | None, **changes: bool
    ) -> threading.Thread:
        """Run the goal until it stops. With no `options` it is run as before, but for `changes`."""
        ownership = take_goal(self._home, goal, options, changes)
        return self._in_thread(self._drive_goal, goal.id, ownership)

    def start_beside(self, work: Callable[[], None], ownership: ExitStack) -> threading.Thread:
        """For work that starts cycles itself. It has to end once `is_ending`."""
        return self._in_thread(lambda *_: work(), "", ownership)

    def is_ending(self) -> bool:
        return self._interrupted.is_set()

    def stop(self, cycle_id: str) -> None:
        """End the attempts and quarantine the best so far, whichever process owns the cycle."""
        self._home.update_cycle(cycle_id, stop_requested=True)
        cycle = self._home.get(CycleRow, cycle_id)
        if (
            not cycle.goal
            and cycle.status in ("running", "paused")
            and (lock := take_over(self._home, cycle_id, patience=0))
        ):
            lock.release()
            if (cycle := self._home.get(CycleRow, cycle_id)).status != "finished":
                self.start(cycle)

    def _in_thread(
        self, work: Callable[[str, ExitStack], None], name: str, ownership: ExitStack
    ) -> threading.Thread:
        def own() -> None:
            with ownership, ExitStack() as resources:
                resources.enter_context(kept_awake(self._home.settings))
                work(name, resources)

        thread = threading.Thread(target=own, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()
        return thread

    def _drive(self, cycle_id: str, resources: ExitStack) -> None:
        try:
            progress = CycleProgress(self._home, cycle_id, self._interrupted)
            workers = partial(Dispatcher, self._home, cycle_id, progress)
            cycle = Cycle(self._home, cycle_id, progress, resources, workers=workers)
            workflow.cycles[cycle_id] = cycle
            resources.callback(workflow.cycles.pop, cycle_id)
            self._run_workflow(cycle.row, workflow.cycle_workflow)
        except Exception as error:
            workflow.halt(self._home, cycle_id, error)

    def _drive_goal(self, goal_id: str, resources: ExitStack) -> None:
        workflow.loops[goal_id] = loop = GoalLoop(self._home, goal_id, self._interrupted, resources)
        resources.callback(workflow.loops.pop, goal_id)
        try:
            self._run_workflow(loop.goal, workflow.goal_workflow)
        except Exception as error:
            loop.halt(error)

    def _run_workflow(self, row: CycleRow | Goal, function: Callable[[str], str]) -> None:
        self._launch()
        left = DBOS.get_workflow_status(row.workflow) if row.workflow else None
        if left and left.status in ("PENDING", "ENQUEUED") and left.app_version == VERSION:
            with self._launching:  # only now, because a queue is polled for as long as it exists
                DBOS.register_queue(self._executor, polling_interval_sec=_POLL_SECONDS)
            adopted = DBOS.resume_workflow(left.workflow_id, queue_name=self._executor)
            adopted.get_result(polling_interval_sec=_POLL_SECONDS)
            return
        workflow_id = f"{row.id}-{new_id()}"
        self._home.update(row, workflow=workflow_id)
        with SetWorkflowID(workflow_id):
            function(row.id)

    def _launch(self) -> None:
        with self._launching, self._home.lock("migration"):
            if self._launched:
                return
            launch(self._home, self._executor, queue=self._executor)
            self._launched = True
