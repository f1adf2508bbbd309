"""Cycles and goals as DBOS workflows. Steps exchange an id and a tag, and nothing else."""

from dbos import DBOS

from sandbox.errors import Stopped
from supervisor.cycles.cycle import Cycle, run_cycle
from supervisor.cycles.plan import attempts_of
from supervisor.errors import explain, kind_of_fault, log_if_unexpected, unless_disk_full
from supervisor.goals.loop import GoalLoop
from supervisor.store.cycle_status import PAUSED_BY_PERSON
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow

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
        return "again" if loop.iterate() and not loop.goal.options.once else "over"
    except Exception as error:
        loop.halt(error)
        return "halted"


@DBOS.workflow(name="cycle", max_recovery_attempts=None)
def cycle_workflow(cycle_id: str) -> str:
    return _run(cycle_id)


@DBOS.step(name="run")
def _run(cycle_id: str) -> str:
    """One step will do: each finished attempt is a row, and a repeated step goes on from those."""
    cycle = cycles[cycle_id]
    try:
        cycle.patience.outlast_full_disk(lambda: run_cycle(cycle), cycle.home.folder)
    except Exception as error:
        is_asked = cycle.progress.is_pausing and isinstance(error, Stopped)
        halt(
            cycle.home, cycle_id, None if is_asked or cycle.progress.interrupted.is_set() else error
        )
        return "halted"
    return "over"


@unless_disk_full()  # the cycle then counts as interrupted
def halt(home: Home, cycle_id: str, error: Exception | None) -> None:
    """A fault is an error of the cycle, never a score. It has failed if it has nothing to keep."""
    is_held = not error and home.get(CycleRow, cycle_id).held
    status, fault = "paused", None
    outcome, remedy = PAUSED_BY_PERSON if is_held else "It was interrupted.", ""
    if error:
        log_if_unexpected(f"Cycle {cycle_id}", error)
        (outcome, remedy), fault = explain(error), kind_of_fault(error)
        status = "paused" if attempts_of(home, cycle_id) else "failed"
    home.update_cycle(
        cycle_id, status=status, held=is_held, doing="", outcome=outcome, remedy=remedy, fault=fault
    )
