"""The goal loop, one iteration a call. All its state is in the tables, so any may be repeated.

observe -> plan -> delegate -> verify -> stage -> finish, each a file in `steps/`
"""

import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict

from corpus.errors import CorpusError
from quarantine.errors import QuarantineError
from sandbox.errors import Stopped
from supervisor.errors import explain
from supervisor.goals.define.dimension import works_on
from supervisor.goals.define.lifecycle import reopen_if_unmet, set_starting_status
from supervisor.goals.progress import GoalProgress
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules.stalls import LoopResult, Move
from supervisor.goals.status import inbox, records
from supervisor.goals.status.budgets import allowance
from supervisor.goals.status.values import DimensionStatus, dimension_statuses, feasibility_of
from supervisor.goals.steps import finish, observe, stage, stopping
from supervisor.goals.steps.delegate import delegate
from supervisor.goals.steps.plan import (
    NextTask,
    has_work_on_source,
    next_task,
    open_dimensions,
    write_task,
)
from supervisor.goals.steps.stopping import StopReason
from supervisor.goals.steps.verify import verify, verify_later
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, GoalRun, Loop, Status, Task


class GoalLoop:
    """The caller holds the goal's lock. Models and sandboxes are closed with `resources`."""

    def __init__(
        self, home: Home, goal_id: str, interrupted: threading.Event, resources: ExitStack
    ) -> None:
        self.home, self._id = home, goal_id
        self.progress = GoalProgress(home, self.goal, interrupted)
        self._resources = resources.enter_context(GoalResources(home, self.goal, self.progress))
        self._counted, self._began = time.monotonic(), time.time()

    @property
    def goal(self) -> Goal:
        return self.home.get(Goal, self._id)

    def iterate(self) -> bool:
        """True if there is more to do now. A fault is raised, for `halt`."""
        goal, self._counted, self._began = self.goal, time.monotonic(), time.time()
        if not goal.accepted or inbox.is_flagged(self.home, goal):
            set_starting_status(self.home, goal)
            return False
        if self.progress.should_stop():
            raise Stopped
        afresh = goal.options.afresh
        # An answer that comes from now on sets `due` again.
        self.home.update(goal, due=None, wishes=goal.wishes | {"afresh": False})
        self._resources.look_again()
        stop = self._observe(afresh) or self._check_budget() or self._work()
        self._count()
        inbox.withdraw(self.home, goal, "trouble")
        finish.finish_iteration(
            self._resources, self.goal, stop or StopReason(Status.ACTIVE, records.UNDER_WAY)
        )
        return stop is None

    def halt(self, error: Exception) -> None:
        self._count()
        finish.halt(self._resources, self.goal, error)

    def _observe(self, afresh: bool) -> StopReason | None:
        home, resources = self.home, self._resources
        try:
            if stage.follow(home, self.goal):
                afresh = True
                resources.look_again()
            for task in self._tasks("verified"):  # a crash came between its result and its loop
                self._close(task)
            if self._is_staged_on_older_source():
                stage.catch_up(home, self.goal)
                resources.look_again()
            moves = observe.observe(resources, self.goal, afresh=afresh)
            checked = self._check_pending()
            goal = self.goal
            if moves and goal.status != Status.COMPLETE and not goal.options.reopened:
                self._close_watch(moves, checked)
            known = dimension_statuses(home, goal)
            is_settled = goal.status == Status.COMPLETE and all(one.holds(2) for one in known)
            if all(one.holds(1) for one in known) and not is_settled:
                observe.observe_again(resources, goal, self._began)
        except (CorpusError, QuarantineError) as error:
            return stopping.unobservable(" ".join(explain(error)))
        reopen_if_unmet(home, self.goal, is_run=self.goal.options.work)
        stopping.escalate(home, self.goal)
        return stopping.why_stop(home, self.goal)

    def _check_pending(self) -> list[Task]:
        """The tasks whose observation has come, each with its result."""
        checked = []
        for task in self._tasks("pending"):
            if verify_later(self._resources, self._status(task), task):
                checked.append(self.home.get(Task, task.id))
        return checked

    def _is_staged_on_older_source(self) -> bool:
        if not (goal := self.goal).staged:
            return False
        today = self._resources.today(goal)
        return stage.working_state(self.home, goal, today)[0].columns != today.columns

    def _check_budget(self) -> StopReason | None:
        goal = self.goal
        if not goal.options.work:
            return finish.idle(self.home, goal)
        self._count()
        if (spent := allowance(self.home, goal).spent) and self._next_task():
            return StopReason(Status.OUT_OF_BUDGET, f"This run has used its {spent}.")
        return None

    def _work(self) -> StopReason | None:
        home, resources, settings = self.home, self._resources, self.home.settings
        if not (task := self._open_task()):
            return finish.idle(self.home, self.goal)
        status, left = self._status(task), allowance(home, self.goal)
        seconds = max(1, min(left.seconds, settings.attempt_seconds))
        tokens = max(1, min(left.tokens, settings.attempt_tokens))
        if delivery := delegate(resources, status, task, seconds, tokens):
            resources.tokens += delivery.tokens
            verify(resources, status, task, delivery)
        resources.look_again()
        task = home.get(Task, task.id)
        if task.is_open:
            return StopReason(
                Status.WAITING, "Its next task waits for your approval, in the inbox."
            )
        if task.state == "verified":
            self._close(task)
        elif task.verdict:
            self.progress.say(f"  {task.verdict}: {task.checked}")
        stop = self._observe(afresh=False) or self._check_budget()
        return stop or (None if self._next_task() else finish.idle(self.home, self.goal))

    def _open_task(self) -> Task | None:
        """The one that was cut short or waits, or else a new one."""
        goal = self.goal
        for task in self._tasks("planned", "working"):
            if task.start and not goal.options.on_source:
                return None
            if not self._is_overtaken(task):
                return task
            records.end_without_work(
                self.home, task, "dropped", "Its dimension had moved before it was done."
            )
            inbox.withdraw(self.home, goal, "task", subject=task.id)
        if not (upcoming := self._next_task()):
            return None
        if works_on(self.home, goal, upcoming.status.dimension):
            records.set_status(self.home, goal, Status.ACTIVE, records.UNDER_WAY, goal.due)
        self.home.save(task := write_task(self._resources, upcoming, self._run().id))
        heading = f"Loop {task.loop}" if task.start else "Task"
        self.progress.say(f"{heading}: {task.title}")
        return task

    def _is_overtaken(self, task: Task) -> bool:
        status = self._status(task)
        if status.is_reached or not task.start:
            return status.is_reached
        best = status.goal.staged or (task.basis or {})["base"]
        return task.start != best or status.value != task.before

    def _next_task(self) -> NextTask | None:
        goal = self.goal
        return next_task(self.home, goal, on_source=goal.options.on_source)

    def _close(self, task: Task) -> None:
        """A value changes only by a new observation, also after a task that passed."""
        observe.observe_work(self._resources, self.goal, [task.dimension])
        status = self._status(task)
        move = status.dimension.distance(task.before), status.distance
        self.progress.say(f"  {task.verdict}: {task.checked.splitlines()[0]:.300}")
        if claim := status.overruled:
            self.progress.say(f"  The agent said {status.words(claim)}; the observation stands.")
        task.state = "done"
        self._record(LoopResult({task.dimension: move}, not task.has_helped, task.overran), task)

    def _close_watch(self, moves: Mapping[str, Move], checked: list[Task]) -> None:
        goal = self.goal
        seen = [one for one in dimension_statuses(self.home, goal) if one.dimension.name in moves]
        free = open_dimensions(self.home, goal)
        paces = [feasibility_of(self.home, goal, one.dimension) for one in seen]
        values = ", ".join(f"{one.dimension.name} is {one.words(one.applied)}" for one in seen)
        self.progress.say(f"Loop {records.loops_of(self.home, goal) + 1}: {values}.")
        self._record(
            LoopResult(
                {name: move for name, move in moves.items() if name in free or move[1] == 0},
                failed=all(task.verdict == "fail" for task in checked) if checked else None,
                overran=any(task.overran for task in checked),
                on_pace=any(pace and pace.word == "realistic" for pace in paces),
                aside=has_work_on_source(self.home, goal) or not free.keys() & moves.keys(),
            )
        )

    def _record(self, result: LoopResult, *rows: Task) -> None:
        home, goal = self.home, self.goal
        before, number = records.ladder_of(home, goal), records.loops_of(home, goal) + 1
        home.save(
            *rows, Loop(goal=goal.id, number=number, pursuit=self._run().id, turn=asdict(result))
        )
        after = records.ladder_of(home, goal)
        if after.rung > before.rung:
            self.progress.say(
                f"Stall after loop {number}: {'; '.join(after.signs)}. Next: {after.rung}.", "stall"
            )
        elif after.rung < before.rung:
            self.progress.say(f"Real progress in loop {number} ends the stall.", "stall")

    def _count(self) -> None:
        if run := records.open_run(self.home, self.goal):
            now, tokens = time.monotonic(), run.tokens + self._resources.tokens
            self.home.update(run, tokens=tokens, seconds=run.seconds + now - self._counted)
            self._resources.tokens, self._counted = 0, now

    def _run(self) -> GoalRun:
        if not (run := records.open_run(self.home, self.goal)):
            self.home.save(run := GoalRun(goal=self._id))
        return run

    def _tasks(self, *states: str) -> list[Task]:
        return [task for task in records.tasks_of(self.home, self.goal) if task.state in states]

    def _status(self, task: Task) -> DimensionStatus:
        known = dimension_statuses(self.home, self.goal)
        return next(one for one in known if one.dimension.name == task.dimension)
