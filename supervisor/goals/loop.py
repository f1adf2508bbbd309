"""The goal loop, one iteration a call. All its state is in the tables, so any may be repeated.

observe -> gap -> score -> task -> delegate -> verify -> loop
"""

import logging
import threading
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass

from corpus.errors import CorpusError
from quarantine.errors import QuarantineError
from sandbox.errors import Stopped
from supervisor.durations import when
from supervisor.errors import EXPECTED, explain
from supervisor.goals import endings, inbox, records, staging, watch
from supervisor.goals.agents.catalogue import works_on
from supervisor.goals.delegation import delegate, end
from supervisor.goals.endings import Rest
from supervisor.goals.planning import next_opening, write_task
from supervisor.goals.progress import GoalProgress
from supervisor.goals.rules.stalls import Move, Turn
from supervisor.goals.standing import Standing, feasibility_of, standings
from supervisor.goals.steering import QUESTIONS, announce_start
from supervisor.goals.verification import verify, verify_later
from supervisor.goals.workshop import Workshop
from supervisor.store.goal_tables import Goal, Loop, Pursuit, Status, Task
from supervisor.store.home import Home

_RETRY_SECONDS = 300  # after a fault, for a goal that is on a schedule


@dataclass(frozen=True)
class Manner:
    """How a goal is run. It is kept with the goal, for whoever takes the run up after a crash."""

    model: str | None = None
    download: bool = False
    max_loops: int | None = None
    tasks_before: int = 0  # that `max_loops` does not count
    once: bool = False
    afresh: bool = True  # begin by observing everything, due or not
    work: bool = True  # or only observe


class GoalLoop:
    """The caller holds the goal's lock. Models and sandboxes are closed with `resources`."""

    def __init__(
        self, home: Home, goal_id: str, interrupted: threading.Event, resources: ExitStack
    ) -> None:
        self.home, self._id = home, goal_id
        self.progress = GoalProgress(home, self.goal, interrupted)
        self._shop = resources.enter_context(Workshop(home, self.goal, self.progress))
        self._counted = time.monotonic()

    @property
    def goal(self) -> Goal:
        return self.home.get(Goal, self._id)

    def iterate(self) -> bool:
        """True if there is more to do now. A fault is raised, for `halt`."""
        goal, self._counted = self.goal, time.monotonic()
        if not goal.accepted or inbox.is_flagged(self.home, goal):
            announce_start(self.home, goal)
            return False
        if self.progress.should_stop():
            raise Stopped
        afresh = goal.wishes.get("afresh", True)
        # An answer that comes from now on sets `due` again.
        self.home.update(goal, due=None, wishes=goal.wishes | {"afresh": False})
        rest = self._observe(afresh) or self._check_budget() or self._work()
        self._count()
        inbox.withdraw(self.home, goal, "trouble")
        self._settle(rest or Rest(Status.ACTIVE, "It is under way."))
        return rest is None

    def halt(self, error: Exception) -> None:
        """A fault is an error of the run, never a verdict. The open task waits for the next run."""
        goal, is_fault = self.goal, not isinstance(error, Stopped)
        if is_fault and not isinstance(error, EXPECTED):
            logging.getLogger("coldframe").error("Goal %s failed", goal.id, exc_info=error)
        self._count()
        reason, due = " ".join(explain(error)) if is_fault else "It was interrupted.", None
        with suppress(*EXPECTED):
            due = endings.next_due(self.home, goal)
        if is_fault:
            inbox.ask(self.home, goal, "trouble", "The goal could not go on", reason)
            due = due and max(due, time.time() + _RETRY_SECONDS)
        status = (
            Status.ACTIVE if goal.status == Status.COMPLETE and is_fault else Status(goal.status)
        )
        records.set_status(self.home, goal, status, reason, due)

    def _observe(self, afresh: bool) -> Rest | None:
        home, shop = self.home, self._shop
        afresh |= staging.follow(home, self.goal)
        try:
            for task in self._tasks("verified"):  # a crash came between its verdict and its loop
                self._close(task)
            moves = watch.observe(shop, self.goal, afresh=afresh)
            checked = [
                t.id for t in self._tasks("pending") if verify_later(shop, self._standing(t), t)
            ]
            if moves and self.goal.status not in (Status.STALLED, Status.COMPLETE):
                self._close_watch(moves, [home.get(Task, one) for one in checked])
            if all(one.holds(1) for one in standings(home, self.goal)):
                watch.observe_again(shop, self.goal)
        except (CorpusError, QuarantineError) as error:
            return endings.unobservable(" ".join(explain(error)))
        endings.escalate(home, self.goal)
        return endings.why_rest(home, self.goal)

    def _check_budget(self) -> Rest | None:
        goal = self.goal
        if not goal.wishes.get("work", True):
            return self._idle(goal)
        self._count()
        if (spent := endings.allowance(self.home, goal).spent) and next_opening(self.home, goal):
            return Rest(Status.OUT_OF_BUDGET, f"This run has used its {spent}.")
        return None

    def _work(self) -> Rest | None:
        home, shop, settings = self.home, self._shop, self.home.settings
        if not (task := self._open_task()):
            return self._idle(self.goal)
        standing, left = self._standing(task), endings.allowance(home, self.goal)
        seconds, tokens = (
            min(left.seconds, settings.attempt_seconds),
            min(left.tokens, settings.attempt_tokens),
        )
        if delivery := delegate(shop, standing, task, max(1, seconds), max(1, tokens)):
            shop.tokens += delivery.tokens
            verify(shop, standing, task, delivery)
        task = home.get(Task, task.id)
        if task.state in ("planned", "working"):
            return Rest(Status.WAITING, "Its next task waits for your approval, in the inbox.")
        if task.state == "verified":
            self._close(task)
        elif task.verdict:
            self.progress.say(f"  {task.verdict}: {task.checked}")
        rest = self._observe(afresh=False) or self._check_budget()
        return rest or (None if next_opening(home, self.goal) else self._idle(self.goal))

    def _open_task(self) -> Task | None:
        """The one that was cut short or waits, or else a new one."""
        goal = self.goal
        for task in self._tasks("planned", "working"):
            standing = self._standing(task)
            is_behind = task.start and task.start != (goal.staged or (task.basis or {})["base"])
            if not (
                standing.is_reached or is_behind or (task.start and standing.value != task.before)
            ):
                return task
            end(self._shop, task, "dropped", "Its dimension had moved before it was done.")
            inbox.withdraw(self.home, goal, "task", subject=task.id)
        if not (opening := next_opening(self.home, goal)):
            return None
        if works_on(self.home, goal, opening.standing.dimension):
            records.set_status(self.home, goal, Status.ACTIVE, "It is under way.", goal.due)
        self.home.save(task := write_task(self._shop, opening, self._pursuit().id))
        self.progress.say(f"{f'Loop {task.loop}' if task.start else 'Task'}: {task.title}")
        return task

    def _close(self, task: Task) -> None:
        """A value changes only by a new observation, also after a task that passed."""
        watch.observe_work(self._shop, self.goal, [task.dimension])
        standing = self._standing(task)
        move = standing.aim.distance(task.before), standing.distance
        failed = task.verdict not in ("pass", "partial")
        self.progress.say(f"  {task.verdict}: {task.checked.splitlines()[0]:.300}")
        if claim := standing.overruled:
            self.progress.say(f"  The agent said {standing.words(claim)}; the observation stands.")
        task.state = "done"
        self._record(Turn({task.dimension: move}, failed, task.seconds > 2 * task.estimate), task)

    def _close_watch(self, moves: Mapping[str, Move], checked: list[Task]) -> None:
        goal = self.goal
        seen = [one for one in standings(self.home, goal) if one.dimension.name in moves]
        paces = [feasibility_of(self.home, goal, one.dimension) for one in seen]
        values = ", ".join(f"{one.dimension.name} is {one.words(one.applied)}" for one in seen)
        self.progress.say(f"Loop {records.loops_of(self.home, goal) + 1}: {values}.")
        self._record(
            Turn(
                moves,
                failed=all(task.verdict == "fail" for task in checked) if checked else None,
                overran=any(task.seconds > 2 * task.estimate for task in checked),
                on_pace=any(pace and pace.word == "realistic" for pace in paces),
            )
        )

    def _record(self, turn: Turn, *rows: Task) -> None:
        home, goal = self.home, self.goal
        before, number = records.ladder_of(home, goal), records.loops_of(home, goal) + 1
        home.save(
            *rows, Loop(goal=goal.id, number=number, pursuit=self._pursuit().id, turn=asdict(turn))
        )
        after = records.ladder_of(home, goal)
        if after.rung > before.rung:
            self.progress.say(
                f"Stall after loop {number}: {'; '.join(after.signs)}. Next: {after.rung}.", "stall"
            )
        elif after.rung < before.rung:
            self.progress.say(f"Real progress in loop {number} ends the stall.", "stall")

    def _idle(self, goal: Goal) -> Rest:
        if goal.status == Status.OUT_OF_BUDGET and not goal.wishes.get("work", True):
            return Rest(Status.OUT_OF_BUDGET, goal.reason)
        if any(ask.kind in ("task", "value") for ask in inbox.open_asks(self.home, goal)):
            return Rest(Status.WAITING, "It waits for you, in the inbox.")
        opening = next_opening(self.home, goal)
        if opening and works_on(self.home, goal, opening.standing.dimension):
            return Rest(Status.ACTIVE, "It is not met yet, and is ready to run.")
        due = endings.next_due(self.home, goal)
        return Rest(Status.WAITING, f"Its next observation is due on {when(due or time.time())}.")

    def _settle(self, rest: Rest) -> None:
        """A run that ends, however it does, leaves its best work in quarantine."""
        home, goal, status, reason = self.home, self.goal, rest.status, rest.reason
        has_ended = status not in (Status.ACTIVE, Status.WAITING)
        is_as_before = reason == goal.reason and (goal.candidate or not goal.staged)
        if status == Status.COMPLETE:
            inbox.withdraw(home, goal, *QUESTIONS)
            for task in self._tasks("planned", "working"):
                end(self._shop, task, "dropped", "The goal was reached without it.")
        elif has_ended and not is_as_before and (candidate := staging.ship(self._shop, goal)):
            reason += f" Candidate {candidate.id} ({candidate.verdict}) holds the whole change."
        if status == Status.STALLED:
            if goal.status != status:
                inbox.ask(home, goal, "stall", "The goal has stalled", reason)
        else:
            inbox.withdraw(home, goal, "stall")
        if has_ended and (pursuit := records.open_pursuit(home, goal)):
            home.update(pursuit, ending=status.value, reason=reason, ended=time.time())
        is_over = status in (Status.STALLED, Status.COMPLETE)
        due = None if is_over else self.goal.due or endings.next_due(home, goal)
        records.set_status(home, goal, status, reason, due)

    def _count(self) -> None:
        if pursuit := records.open_pursuit(self.home, self.goal):
            now, tokens = time.monotonic(), pursuit.tokens + self._shop.tokens
            self.home.update(pursuit, tokens=tokens, seconds=pursuit.seconds + now - self._counted)
            self._shop.tokens, self._counted = 0, now

    def _pursuit(self) -> Pursuit:
        if not (pursuit := records.open_pursuit(self.home, self.goal)):
            self.home.save(pursuit := Pursuit(goal=self._id))
        return pursuit

    def _tasks(self, *states: str) -> list[Task]:
        return [task for task in records.tasks_of(self.home, self.goal) if task.state in states]

    def _standing(self, task: Task) -> Standing:
        known = standings(self.home, self.goal)
        return next(one for one in known if one.dimension.name == task.dimension)
