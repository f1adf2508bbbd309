"""The contained agents. Each task is a cycle on the best snapshot so far, which ships nothing."""

import threading
import zlib
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.cycles import search
from supervisor.cycles.cycle import Cycle, TaskContext
from supervisor.cycles.plan import attempts_of, plan_operating
from supervisor.errors import AgentError, NotFound, explain
from supervisor.models.choice import Choice
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.roles.coder import CODER
from supervisor.roles.role import Role
from supervisor.roles.run import ask_role
from supervisor.roles.writer import WRITER
from supervisor.settings import Settings
from supervisor.store.events import CycleProgress, events_of
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.targets.evaluator import VisibleEvaluator
from supervisor.targets.registry import source_of
from supervisor.targets.state import TargetState

_TINY_MODEL_ATTEMPTS = 8


@dataclass(frozen=True)
class TaskSetup:
    goal: str  # its id
    state: TargetState  # that the goal's work began on
    evaluator: VisibleEvaluator  # its base is the snapshot that the task builds on


class Resources(Protocol):
    """What a contained agent takes from its caller."""

    home: Home
    settings: Settings
    models: ModelPool

    def choice(self, role: Role) -> Choice: ...

    def task_setup(self, task_id: str, start: Snapshot) -> TaskSetup: ...


class ZenCode(Agent):
    name = "zencode"
    irreversible = False
    edits = True
    via: ClassVar[str] = "direct"

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources.settings)
        self._resources, self._home = resources, resources.home

    def work(self, order: Order, progress: Progress) -> Delivery:
        if order.files is None:
            return self._write(order, progress)
        home, task = self._home, self._resources.task_setup(order.id, order.files)
        with home.lock(f"run-{order.id}"), ExitStack() as stack:
            row = self._plan(order, task.goal, replace(task.state, base=order.files))
            forwarded = _Forwarded(home, row.id, progress)
            evaluator = task.evaluator.stopping_on(forwarded.should_stop)
            origin = task.state.base.hash
            context = TaskContext(evaluator, self._resources.models, origin, order.tokens)
            cycle = Cycle(home, row.id, forwarded, stack, context)
            try:
                while not self._is_over(cycle.row, order) and cycle.attempt_once():
                    pass
            except Exception as error:
                if not isinstance(error, Stopped) or progress.should_stop():
                    status, why = "paused", "It goes on when its goal runs again."
                    if not isinstance(error, Stopped):
                        status, why = "failed", explain(error)[0]
                    home.update(row, status=status, doing="", outcome=why)
                    raise
            home.update(row, status="finished", doing="", outcome=f"Task: {order.title}")
        return self._delivery(cycle.row)

    def _write(self, order: Order, progress: Progress) -> Delivery:
        """Work that is text needs no tool, so the model writes it without a container."""
        if (choice := self._resources.choice(WRITER)).is_tiny:
            raise AgentError(f"{choice.name} is too small to write a plan.", "Use a larger model.")
        model, material = self._resources.models.open(choice), {"task": order.text}
        reply = ask_role(WRITER, {"task": material}, model, progress.should_stop, order.tokens)
        return Delivery(text=reply.text + "\n[cut off]" * reply.cut_off, tokens=reply.tokens)

    def _plan(self, order: Order, goal_id: str, state: TargetState) -> CycleRow:
        """After a crash, the finished attempts count and the model is found again."""
        home, choice = self._home, self._resources.choice(CODER)
        operating = plan_operating(home, self.settings, choice) if self.via == "operator" else None
        try:
            cycle = home.get(CycleRow, order.id)
        except NotFound:
            cycle = CycleRow(
                id=order.id,
                goal=goal_id,
                target=state.target.name,
                **state.keep(home.blobs),
                model={},
                seed=zlib.crc32(order.id.encode()) % 1000,
                max_attempts=_TINY_MODEL_ATTEMPTS if choice.is_tiny and not operating else 1,
                max_seconds=order.seconds,
                agent=home.blobs.put_snapshot(source_of(home, "zencode")),
                via=self.via,
            )
        cycle.model = choice.model_dump()
        cycle.operating = operating.model_dump() if operating else None
        cycle.status, cycle.outcome = "running", ""
        home.save(cycle)
        return cycle

    def _is_over(self, cycle: CycleRow, order: Order) -> bool:
        done = attempts_of(self._home, cycle.id)
        return bool(search.best(cycle, done)) or search.tokens_of(done) >= order.tokens

    def _delivery(self, cycle: CycleRow) -> Delivery:
        done = attempts_of(self._home, cycle.id)
        if not (chosen := search.best(cycle, done) or next(reversed(search.counted(done)), None)):
            return Delivery(failure="it was stopped before any attempt had finished")
        said = [e.text for e in events_of(self._home, cycle.id, chosen.number) if e.kind == "reply"]
        changed = chosen.snapshot != chosen.parent
        return Delivery(
            report=said[-1] if said else "",
            files=self._home.blobs.get_snapshot(chosen.snapshot) if changed else None,
            tokens=search.tokens_of(done),
            failure="" if changed else chosen.flaw or "",
        )


class Operated(ZenCode):
    name = "operator"
    via = "operator"


class ClaudeApi(ZenCode):
    """ZenCode, given resources whose model is Claude."""

    name = "claude_api"


class _Forwarded(CycleProgress):
    def __init__(self, home: Home, cycle_id: str, outer: Progress) -> None:
        super().__init__(home, cycle_id, threading.Event())
        self._outer = outer

    def should_stop(self) -> bool:
        if self._outer.should_stop():
            self.interrupted.set()
        return super().should_stop()
