"""Cycles and goals as DBOS workflows. Steps exchange an id and a tag, and nothing else."""

from collections.abc import Callable

from dbos import DBOS

from sandbox.errors import Stopped
from supervisor.cycles.cycle import Cycle
from supervisor.cycles.plan import attempts_of
from supervisor.errors import explain, log_if_unexpected
from supervisor.goals.loop import GoalLoop
from supervisor.store.home import Home

cycles: dict[str, Cycle] = {}
"""The cycles whose locks this process holds."""

loops: dict[str, GoalLoop] = {}
"""The same for goals."""


@DBOS.workflow(name="goal", max_recovery_attempts=None)
def goal_workflow(goal_id: str) -> str:
    while (outcome := _iterate(goal_id)) == "again":
        pass
    return outcome


@DBOS.step(name="iterate")
def _iterate(goal_id: str) -> str:
    loop = loops[goal_id]
    try:
        return "again" if loop.iterate() and not loop.goal.wishes["once"] else "over"
    except Exception as error:
        loop.halt(error)
        return "halted"


@DBOS.workflow(name="cycle", max_recovery_attempts=None)
def cycle_workflow(cycle_id: str) -> str:
    while (outcome := _attempt(cycle_id)) == "again":
        pass
    return _ship(cycle_id) if outcome == "over" else outcome


@DBOS.step(name="attempt")
def _attempt(cycle_id: str) -> str:
    return _tagged(cycles[cycle_id], Cycle.attempt_once)


@DBOS.step(name="ship")
def _ship(cycle_id: str) -> str:
    return _tagged(cycles[cycle_id], Cycle.ship)


def _tagged(cycle: Cycle, step: Callable[[Cycle], bool | None]) -> str:
    try:
        return "again" if step(cycle) else "over"
    except Exception as error:
        interrupted = cycle.progress.interrupted.is_set()
        if isinstance(error, Stopped) and not interrupted:
            return "over"
        halt(cycle.home, cycle.run.id, None if interrupted else error)
        return "halted"


def halt(home: Home, cycle_id: str, error: Exception | None) -> None:
    """A fault is an error of the run, never a score. Finished attempts wait for it to go on."""
    if error:
        log_if_unexpected(f"Cycle {cycle_id}", error)
    outcome, remedy = explain(error) if error else ("It was interrupted.", "")
    status = "paused" if attempts_of(home, cycle_id) else "failed"
    home.update_cycle(cycle_id, status=status, doing="", outcome=outcome, remedy=remedy)
