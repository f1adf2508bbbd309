"""The contained agents. Each task is a cycle on the best snapshot so far, which ships nothing."""

import threading
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import ClassVar

from corpus.cases import Case
from corpus.measurement import Gauge
from corpus.scorer import Batch, Observation, Reading, Scorer
from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from supervisor.cycles import search
from supervisor.cycles.bench import Bench, VisibleBench
from supervisor.cycles.cycle import Cycle, Loan
from supervisor.cycles.plan import attempts_of, plan_operating
from supervisor.errors import AgentError, NotFound, explain
from supervisor.goals.agents.agent import Agent, Delivery, Order
from supervisor.goals.dimension import Dimension, dimensions_of
from supervisor.goals.workshop import Workshop
from supervisor.progress import Progress
from supervisor.store.basis import Basis
from supervisor.store.events import RunProgress, events_of
from supervisor.store.goal_tables import Goal, Task
from supervisor.store.home import Home
from supervisor.store.tables import Run
from supervisor.store.targets import source_of
from zencode.model import Prompt

_TINY_MODEL_ATTEMPTS = 8
_UNKNOWN = 1e18  # as a distance


class ZenCode(Agent):
    name = "zencode"
    irreversible = False
    edits = True
    via: ClassVar[str] = "direct"

    def __init__(self, shop: Workshop) -> None:
        super().__init__(shop.settings)
        self._shop, self._home = shop, shop.home

    def work(self, order: Order, progress: Progress) -> Delivery:
        if order.files is None:
            return self._write(order, progress)
        home, task = self._home, self._home.get(Task, order.id)
        goal = home.get(Goal, task.goal)
        basis = self._shop.basis_of(task)
        bench = self._bench(goal, task, self._shop.bench(basis), order.files)
        with home.lock(f"run-{order.id}"), ExitStack() as resources:
            run = self._plan(order, goal, replace(basis, base=order.files))
            forwarded = _Forwarded(home, run.id, progress)
            bench = bench.stopping_on(forwarded.should_stop)
            loan = Loan(bench, self._shop.models, basis.base.hash, order.tokens)
            cycle = Cycle(home, run.id, forwarded, resources, loan)
            try:
                while not self._is_over(cycle.run, order) and cycle.attempt_once():
                    pass
            except Exception as error:
                if not isinstance(error, Stopped) or progress.should_stop():
                    why = "It was interrupted." if isinstance(error, Stopped) else explain(error)[0]
                    home.update(run, status="failed", doing="", outcome=why)
                    raise
            home.update(run, status="finished", doing="", outcome=f"Task: {order.title}")
        return self._delivery(cycle.run)

    def _write(self, order: Order, progress: Progress) -> Delivery:
        """Work that is text needs no tool, so the model writes it without a container."""
        if (choice := self._shop.choice()).is_tiny:
            raise AgentError(f"{choice.name} is too small to write a plan.", "Use a larger model.")
        prompt = Prompt([{"role": "user", "content": order.text}], max_tokens=order.tokens)
        reply = self._shop.models.open(choice).reply(prompt, progress.should_stop)
        return Delivery(text=reply.text + "\n[cut off]" * reply.cut_off, tokens=reply.tokens)

    def _bench(self, goal: Goal, task: Task, bench: Bench, start: Snapshot) -> VisibleBench:
        dimension = next(one for one in dimensions_of(goal) if one.name == task.dimension)
        visible = bench.visible
        if dimension.kind == ("metric" if visible.target.score.kind == "metric" else "score"):
            return visible.for_task(task.text, start)
        own = visible.scorer
        return visible.for_task(
            task.text, start, _ByDimension(own.config, own.sandbox, dimension, bench, self._shop)
        )

    def _plan(self, order: Order, goal: Goal, basis: Basis) -> Run:
        """After a crash, the finished attempts count and the model is found again."""
        home, choice = self._home, self._shop.choice()
        operating = plan_operating(home, self.settings, choice) if self.via == "operator" else None
        try:
            run = home.get(Run, order.id)
        except NotFound:
            run = Run(
                id=order.id,
                goal=goal.id,
                target=basis.target.name,
                **basis.keep(home.blobs),
                model={},
                seed=zlib.crc32(order.id.encode()) % 1000,
                max_attempts=_TINY_MODEL_ATTEMPTS if choice.is_tiny and not operating else 1,
                max_seconds=order.seconds,
                agent=home.blobs.put_snapshot(source_of(home, "zencode")),
                via=self.via,
            )
        run.model = choice.model_dump()
        run.operating = operating.model_dump() if operating else None
        run.status, run.outcome = "running", ""
        home.save(run)
        return run

    def _is_over(self, run: Run, order: Order) -> bool:
        done = attempts_of(self._home, run.id)
        return bool(search.best(run, done)) or search.tokens_of(done) >= order.tokens

    def _delivery(self, run: Run) -> Delivery:
        done = attempts_of(self._home, run.id)
        if not (chosen := search.best(run, done) or next(reversed(done), None)):
            return Delivery(failure="it was stopped before any attempt had finished")
        said = [e.text for e in events_of(self._home, run.id, chosen.number) if e.kind == "reply"]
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
    """ZenCode, in a workshop whose model is Claude."""

    name = "claude_api"


@dataclass(frozen=True)
class _ByDimension(Scorer):
    """Lets the search go by a dimension that is not the target's own score."""

    dimension: Dimension
    bench: Bench
    shop: Workshop

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        own = self.bench.visible.observe(snapshot)
        if own.broken:
            return Batch.unrun(cases, own.broken)
        dimension, wanted = self.dimension, {case.id for case in cases}
        seen = self.shop.read(dimension, snapshot, self.bench)[1]
        distance = dimension.distance(seen.value)
        gauge = Gauge(name=f"distance of {dimension.name} from its aim", unit="", sign=-1, best=0)
        advice = f"{dimension.name} is {dimension.show(seen.value)} now.\n{seen.advice}"
        return replace(
            own,
            observations=[one for one in own.observations if one.case.id in wanted],
            reading=Reading(gauge, _UNKNOWN if distance is None else distance, advice),
        )

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        return self.bench.visible.scorer.describe(failures, most)


class _Forwarded(RunProgress):
    def __init__(self, home: Home, run_id: str, outer: Progress) -> None:
        super().__init__(home, run_id, threading.Event())
        self._outer = outer

    def should_stop(self) -> bool:
        if self._outer.should_stop():
            self.interrupted.set()
        return super().should_stop()
