"""Cycles and goals from Python. Nothing here can apply, or answer for the person.

if candidate := run_cycle("median", replay=True):
    print(candidate.verdict, candidate.reasons[0], candidate.patch)

with Goals() as goals:
    goal = goals.add("Get every case right", target="median", dims=["score:min:0.9"])
    while goal.status == "active":
        goal = goals.step(goal.id)
"""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from datetime import date
from pathlib import Path
from typing import Self

from quarantine.snapshot import File, Snapshot
from sandbox.errors import Stopped
from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.candidates.applied import notice_reverts
from supervisor.candidates.summary import CandidateSummary, summary_of_candidate
from supervisor.cycles.plan import CycleOptions, candidate_of, plan_cycle
from supervisor.errors import AgentError, SupervisorError, Unobservable
from supervisor.goals.define import create, lifecycle
from supervisor.goals.define.spec import GoalSpec, checked, parse_dim
from supervisor.goals.loop import GoalLoop
from supervisor.goals.rules.evidence import Layer
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source
from supervisor.goals.status import records
from supervisor.goals.status.summary import Summary, summary_of
from supervisor.goals.status.webhook import announce, announce_or_warn
from supervisor.progress import Progress, Silent
from supervisor.runs.awake import kept_awake
from supervisor.runs.foreground import resumed_cycle, run_to_end
from supervisor.runs.goals import take_goal, to_run
from supervisor.settings import Settings, load_settings
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate
from supervisor.store.tables.goals import GoalRunOptions, Status
from supervisor.targets.init import target_for_task
from supervisor.targets.state import current_state

__all__ = [
    "Agent",
    "AgentError",
    "CandidateSummary",
    "Delivery",
    "File",
    "Goals",
    "Layer",
    "Order",
    "Progress",
    "Scene",
    "Seen",
    "Settings",
    "Snapshot",
    "Source",
    "Stopped",
    "Summary",
    "Unobservable",
    "read_candidate",
    "run_cycle",
]

_ONE_CYCLE = threading.Lock()  # a process has one DBOS


def run_cycle(
    target: str | Path,
    *,
    attempts: int | None = None,
    seconds: float | None = None,
    tokens: int | None = None,
    model: str | None = None,
    seed: int | None = None,
    replay: bool = False,
    download: bool = False,
    fresh: bool = False,
    progress: Progress | None = None,
    task: str | None = None,
    version: str | None = None,
) -> CandidateSummary | None:
    """As `coldframe cycle` does it. None if no attempt did better, and `progress` is told why.

    Every error has a `remedy`. Calls from several threads take turns.
    """
    for name, budget in {"attempts": attempts, "seconds": seconds, "tokens": tokens}.items():
        if budget is not None and not budget > 0:
            raise SupervisorError(f"`{name}` is {budget}.", "Give more than 0, or leave it out.")
    options = CycleOptions(
        model,
        attempts,
        seconds,
        seed,
        "direct",
        replay,
        download,
        tokens,
        task=task,
        version=version,
    )
    progress = progress or Silent()
    with _ONE_CYCLE, closing(Home(load_settings())) as home:
        name = str(target.absolute()) if isinstance(target, Path) else target
        registration = target_for_task(home, name, task, progress)
        state = current_state(home, registration)
        cycle = None if fresh else resumed_cycle(home, state, options, progress)
        cycle = run_to_end(home, cycle or plan_cycle(home, registration, state, options), progress)
        if not (candidate := candidate_of(home, cycle.id)):
            progress.say(f"No candidate. {cycle.outcome} {cycle.remedy}")
            return None
        announce_or_warn(home, progress)
        return summary_of_candidate(home, candidate)


def read_candidate(candidate_id: str) -> CandidateSummary:
    with closing(Home(load_settings())) as home:
        notice_reverts(home)
        return summary_of_candidate(home, home.get(Candidate, candidate_id))


class Goals:
    """Keeps models and sandboxes open between calls. Every error has a `remedy`."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._home = self._resources.enter_context(closing(Home(load_settings())))
        self._loops: dict[tuple[str, str, str | None], GoalLoop] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def add(
        self,
        text: str,
        *,
        target: str | None = None,
        dims: Sequence[str] = (),
        deadline: date | str | None = None,
        agent: str | None = None,
    ) -> Summary:
        """It is accepted, unless a model proposed a source: show that, then call `accept`."""
        fields = {"text": text, "target": target, "deadline": deadline, "agent": agent}
        spec = checked(
            GoalSpec, fields | {"dimensions": [parse_dim(one) for one in dims]}, "The goal"
        )
        goal = create.add_goal(self._home, spec, Path.cwd(), Silent())
        if create.proposed_sources(self._home, goal):
            create.leave_to_person(self._home, goal)
            return self.get(goal.id)
        return self.accept(goal.id)

    def accept(self, goal_id: str) -> Summary:
        lifecycle.accept(self._home, records.find_goal(self._home, goal_id))
        return self.get(goal_id)

    def get(self, goal_id: str) -> Summary:
        return summary_of(self._home, records.find_goal(self._home, goal_id))

    def all(self) -> list[Summary]:
        return [summary_of(self._home, goal) for _, goal in records.forest(self._home)]

    def step(self, goal_id: str) -> Summary:
        """One iteration; for a goal with subgoals, of the first that is active, or else of each."""
        home = self._home
        goals = to_run(home, records.find_goal(home, goal_id))
        active = [one for one in goals if one.status == Status.ACTIVE]
        if not active and (top := self.get(goal_id)).status == Status.ACTIVE:
            raise SupervisorError(f"The active subgoals of {top.id} are paused.", "Resume them.")
        for goal in active[:1] or goals:
            key = goal.id, goal.agent, goal.target  # an edit can change the last two
            if key not in self._loops:
                self._loops[key] = GoalLoop(home, goal.id, threading.Event(), self._resources)
            with take_goal(home, goal, GoalRunOptions(once=True)), kept_awake(home.settings):
                try:
                    self._loops[key].iterate()
                except Exception as error:
                    self._loops[key].halt(error)
                    raise
        with suppress(SupervisorError):  # the next call tries again
            announce(home)
        return self.get(goal_id)
