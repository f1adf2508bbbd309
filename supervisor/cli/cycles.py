"""`coldframe cycle`: start a cycle or go on with one, and follow it to its end."""

import os
import threading
from dataclasses import replace
from pathlib import Path

from supervisor.cli.output.cycles import report_candidate, report_no_candidate
from supervisor.cli.terminal import Terminal, ticks
from supervisor.cycles.plan import (
    CycleOptions,
    DownloadOffer,
    attempts_of,
    candidate_of,
    plan_cycle,
    recording_of,
    replan,
)
from supervisor.cycles.search import tokens_of
from supervisor.errors import SupervisorError
from supervisor.goals.status.webhook import announce_or_warn
from supervisor.runs.ownership import cut_short
from supervisor.store.events import events_of, latest_act
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.targets.registry import find_or_add_target
from supervisor.targets.state import current_state


def run_cycle(
    home: Home,
    terminal: Terminal,
    target: str,
    options: CycleOptions,
    *,
    fresh: bool,
    record: Path | None,
) -> None:
    if record and not os.access(record.parent, os.W_OK):
        raise SupervisorError(f"Cannot write {record}.", "Name a file in a folder that exists.")
    cycle = _prepare(home, terminal, target, options, fresh)
    from supervisor.runs.runner import Runner  # slow to import, so only once the input is good

    seen = max((event.id for event in events_of(home, cycle.id)), default=0)
    try:
        with Runner(home) as runner:
            _follow(home, terminal, cycle.id, runner.start(cycle), seen)
    except KeyboardInterrupt:
        finished = len(attempts_of(home, cycle.id))
        kept = " The same command goes on from there." if finished else ""
        terminal.say(f"Interrupted after {finished} finished attempts.{kept}")
        raise
    cycle = home.get(CycleRow, cycle.id)
    if cycle.status != "finished":
        kept = (
            " The same command goes on from the last attempt." if cycle.status == "paused" else ""
        )
        raise SupervisorError(cycle.outcome, cycle.remedy + kept)
    if record:
        record.write_text(
            recording_of(home, cycle).model_dump_json(indent=1, exclude_defaults=True) + "\n"
        )
    if attempts := attempts_of(home, cycle.id):
        tokens, seconds = tokens_of(attempts), sum(a.seconds for a in attempts)
        terminal.say(f"The attempts took {tokens:,} tokens and {seconds:,.0f} s.")
    if candidate := candidate_of(home, cycle.id):
        announce_or_warn(home, terminal)
        report_candidate(home, terminal, candidate)
    else:
        report_no_candidate(terminal, cycle)


def _prepare(
    home: Home, terminal: Terminal, target: str, options: CycleOptions, fresh: bool
) -> CycleRow:
    registration = find_or_add_target(home, target)
    state = current_state(home, registration)
    cycle = None if fresh else cut_short(home, registration.name, options)
    if cycle and (moved := state.differences(cycle)):
        terminal.warn(
            f"Cycle {cycle.id} was cut short, but {' and '.join(moved)} changed since, so this is "
            "a new one. Resume or stop that one on the dashboard."
        )
    elif cycle:
        replan(home, cycle, options)
        finished = len(attempts_of(home, cycle.id))
        terminal.say(
            f"Going on with cycle {cycle.id} after attempt {finished} (--fresh starts anew)."
        )
        return cycle
    try:
        cycle = plan_cycle(home, registration, state, options)
    except DownloadOffer as offer:
        if not terminal.confirm(f"{offer} Download it?"):
            raise
        cycle = plan_cycle(home, registration, state, replace(options, download=True))
    kind = "Replay" if cycle.replay else "Cycle"
    terminal.say(
        f"{kind} {cycle.id} on {cycle.target} ({registration.folder}), --seed {cycle.seed}", "bold"
    )
    return cycle


def _follow(
    home: Home, terminal: Terminal, cycle_id: str, thread: threading.Thread, seen: int
) -> None:
    for tick, _ in enumerate(ticks(thread)):
        for event in events_of(home, cycle_id, after=seen):
            (terminal.warn if event.kind == "warning" else terminal.say)(event.text)
            seen = event.id
        if tick % 4 == 0 and (cycle := home.get(CycleRow, cycle_id)).doing:
            terminal.doing(cycle.doing + latest_act(home, cycle_id), cycle.done, cycle.total)
