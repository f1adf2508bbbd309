"""`coldframe cycle`: start a cycle or go on with one, and follow it to its end."""

from dataclasses import replace
from pathlib import Path

from supervisor.cli.output.cycles import report_candidate, report_no_candidate
from supervisor.cli.terminal import Terminal
from supervisor.cycles.plan import (
    CycleOptions,
    DownloadOffer,
    attempts_of,
    candidate_of,
    examination_of,
    plan_cycle,
)
from supervisor.cycles.search import tokens_of
from supervisor.goals.status.webhook import announce_or_warn
from supervisor.runs.foreground import resumed_cycle, run_to_end
from supervisor.runs.recording import check_writable, save_recording
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow
from supervisor.targets.init import target_for_task
from supervisor.targets.state import current_state


def cycle_command(
    home: Home,
    terminal: Terminal,
    target: str,
    options: CycleOptions,
    *,
    fresh: bool,
    record: Path | None,
) -> Candidate | None:
    check_writable(record)
    return finish_cycle(home, terminal, _prepare(home, terminal, target, options, fresh), record)


def finish_cycle(
    home: Home, terminal: Terminal, cycle: CycleRow, record: Path | None = None
) -> Candidate | None:
    cycle = run_to_end(home, cycle, terminal)
    if record:
        save_recording(home, cycle, record)
    if attempts := attempts_of(home, cycle.id):
        tokens, seconds = tokens_of(attempts), sum(a.seconds for a in attempts)
        terminal.say(f"The attempts took {tokens:,} tokens and {seconds:,.0f} s.")
    if examination := examination_of(home, cycle.id):
        terminal.say(f"The examiner took {examination.tokens:,} tokens.")
    if candidate := candidate_of(home, cycle.id):
        announce_or_warn(home, terminal)
        report_candidate(home, terminal, candidate)
    else:
        report_no_candidate(terminal, cycle)
    return candidate


def _prepare(
    home: Home, terminal: Terminal, target: str, options: CycleOptions, fresh: bool
) -> CycleRow:
    registration = target_for_task(home, target, options.task, terminal)
    state = current_state(home, registration)
    if not fresh and (cycle := resumed_cycle(home, state, options, terminal)):
        return cycle
    try:
        cycle = plan_cycle(home, registration, state, options)
    except DownloadOffer as offer:
        if not terminal.confirm(f"{offer} Download it?"):
            raise
        cycle = plan_cycle(home, registration, state, replace(options, download=True))
    kind, where = "Replay" if cycle.replay else "Cycle", f"{cycle.target} ({registration.folder})"
    terminal.say(f"{kind} {cycle.id} on {where}, --seed {cycle.seed}", "bold")
    return cycle
