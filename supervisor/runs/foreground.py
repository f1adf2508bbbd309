"""Run a cycle and wait for its end, as the command and `supervisor.api` do."""

import errno
from typing import TYPE_CHECKING

from corpus.text import count
from supervisor.cycles import search
from supervisor.cycles.plan import (
    CycleOptions,
    attempts_of,
    replan,
)
from supervisor.cycles.versions import start_from
from supervisor.errors import SupervisorError, explain
from supervisor.progress import Progress, ticks
from supervisor.runs.ownership import cut_short
from supervisor.store.cycle_status import cycle_status
from supervisor.store.events import events_of, latest_act
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.targets.state import TargetState

if TYPE_CHECKING:
    from supervisor.runs.runner import Runner


def resumed_cycle(
    home: Home, state: TargetState, options: CycleOptions, progress: Progress
) -> CycleRow | None:
    """The cycle that was cut short, planned anew, if there is one and its target has not moved."""
    if not (cycle := cut_short(home, state.target.name, options)):
        return None
    start = start_from(home, state, options.version)
    if moved := state.differences(cycle):
        progress.warn(
            f"Cycle {cycle.id} was cut short, but {' and '.join(moved)} changed since, so this is "
            "a new one. Resume or stop that one on the dashboard."
        )
        return None
    if not cycle.revises and start.hash != (cycle.start or cycle.base):
        return None
    replan(home, cycle, options)
    finished = len(attempts_of(home, cycle.id))
    progress.say(f"Going on with cycle {cycle.id} after attempt {finished} (--fresh starts anew).")
    return cycle


def run_to_end(home: Home, cycle: CycleRow, progress: Progress) -> CycleRow:
    """The finished cycle. Raises SupervisorError if it paused or failed."""
    from supervisor.runs.runner import Runner  # slow to import, so only once the input is good

    try:
        with Runner(home) as runner:
            follow(home, progress, runner, cycle)
    except KeyboardInterrupt:
        finished = count(len(search.counted(attempts_of(home, cycle.id))), "finished attempt")
        progress.say(f"Interrupted after {finished}. {_how_to_go_on(cycle)}")
        raise
    cycle = home.get(CycleRow, cycle.id)
    if cycle.status != "finished":
        raise _why_halted(home, cycle)
    return cycle


def _why_halted(home: Home, cycle: CycleRow) -> SupervisorError:
    outcome, remedy, attempts = cycle.outcome, cycle.remedy, attempts_of(home, cycle.id)
    if cycle.status == "running":  # `halt` had no room to say otherwise
        outcome, remedy = explain(OSError(errno.ENOSPC, "", str(home.folder)))
    if cycle.status != "failed":
        remedy += f" {_how_to_go_on(cycle)}"
    if best := search.pick(cycle, attempts):
        remedy += (
            f" Or press Stop on the cycle's page, which makes attempt {best.number} "
            f"({cycle.words(best)}) a candidate."
        )
    return SupervisorError(outcome, remedy.strip())


def _how_to_go_on(cycle: CycleRow) -> str:
    resume = f"`coldframe resume {cycle.id}`"
    if cycle.revises:  # `revise` would start anew
        return f"{resume} goes on from the last attempt."
    return f"The same command goes on from the last attempt, as does {resume}."


def follow(home: Home, progress: Progress, runner: "Runner", cycle: CycleRow) -> None:
    """Start it, and pass on what it says until it finishes or halts."""
    cycle_id, seen = cycle.id, max((event.id for event in events_of(home, cycle.id)), default=0)
    for tick, _ in enumerate(ticks(runner.start(cycle))):
        for event in events_of(home, cycle_id, after=seen):
            if event.text:
                (progress.warn if event.kind == "warning" else progress.say)(event.text)
            seen = event.id
        if progress.should_stop():
            home.update_cycle(cycle_id, stop_requested=True)
        if tick % 4 == 0 and (cycle := home.get(CycleRow, cycle_id)).doing:
            line = cycle_status(home, cycle).line
            act = latest_act(home, cycle_id) if line == cycle.doing and not cycle.total else ""
            progress.doing(line + act, cycle.done, cycle.total)
