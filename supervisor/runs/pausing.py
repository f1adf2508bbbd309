"""Pause a cycle and get it ready to go on, whichever process owns it."""

from supervisor.cycles.plan import CycleOptions, replan
from supervisor.errors import EXPECTED, SupervisorError, explain
from supervisor.store.cycle_status import CycleStatus, cycle_status
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow


def pause_cycle(home: Home, cycle: CycleRow) -> None:
    """An operator waits where it is. Any other cycle keeps its work, and lets go of the machine."""
    status = cycle_status(home, cycle)
    if status.can_pause or status.word == "interrupted":
        home.update_cycle(cycle.id, held=True)
    elif status.word != "paused" and not status.cycle.is_pausing:
        raise refusal(status)


def prepare_to_resume(home: Home, status: CycleStatus, options: CycleOptions) -> bool:
    """True if the caller has to start it. A paused operator goes on in its own process.

    Raises ModelError, which the cycle's status then shows too.
    """
    cycle = status.cycle
    if status.has_owner:
        home.update_cycle(cycle.id, held=False)
        return False
    try:
        replan(home, cycle, options)
    except EXPECTED as error:
        outcome, remedy = map(storable, explain(error))
        home.update_cycle(cycle.id, outcome=outcome, remedy=remedy)
        raise
    return True


def refusal(status: CycleStatus) -> SupervisorError:
    """For a request that its status does not allow."""
    cycle = status.cycle
    if cycle.goal and status.word != "finished":
        return SupervisorError(
            f"The cycle {cycle.id} is a task of the goal {cycle.goal}.",
            "Pause or resume that goal instead.",
        )
    if status.word == "running":
        doing = "pausing" if cycle.is_pausing else "stopping" if cycle.stop_requested else "running"
        return SupervisorError(
            f"The cycle {cycle.id} is {doing} already.", "Follow it on its page."
        )
    return SupervisorError(
        f"The cycle {cycle.id} has {status.word}.", "Its page says what it came to."
    )
