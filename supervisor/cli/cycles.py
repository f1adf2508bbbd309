"""Start, pause, resume or stop a cycle, and follow it to its end."""

from dataclasses import replace
from pathlib import Path

from supervisor.cli.output.cycles import report_candidate, report_no_candidate, show_status
from supervisor.cli.queue import run_queue
from supervisor.cli.terminal import Terminal
from supervisor.cycles.plan import (
    CycleOptions,
    DownloadOffer,
    attempts_of,
    candidate_of,
    plan_cycle,
)
from supervisor.cycles.recovery.examiner import examiners_tokens
from supervisor.cycles.search import tokens_of
from supervisor.goals.status.webhook import announce_or_warn
from supervisor.models.waiting import pause
from supervisor.queue.nights import is_cut_short_at
from supervisor.runs.foreground import resumed_cycle, run_to_end
from supervisor.runs.pausing import pause_cycle, prepare_to_resume, refusal
from supervisor.runs.recording import check_writable, save_recording
from supervisor.store.cycle_status import CycleStatus, cycle_status
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow
from supervisor.targets.init import target_for_task
from supervisor.targets.state import current_state

_LOOK_SECONDS = 0.1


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


def pause_command(home: Home, terminal: Terminal, cycle_id: str) -> None:
    pause_cycle(home, home.get(CycleRow, cycle_id))
    show_status(home, terminal, _once_at_rest(home, terminal, cycle_id))


def resume_command(home: Home, terminal: Terminal, cycle_id: str, options: CycleOptions) -> None:
    if not (status := cycle_status(home, home.get(CycleRow, cycle_id))).can_resume:
        raise refusal(status)
    if not options.model and is_cut_short_at(home, status):
        run_queue(home, terminal, None, None, options.download)
    elif prepare_to_resume(home, status, options):
        finish_cycle(home, terminal, status.cycle)
    else:
        show_status(home, terminal, cycle_status(home, home.get(CycleRow, cycle_id)))


def stop_command(home: Home, terminal: Terminal, cycle_id: str) -> None:
    """If nobody is running the cycle, its best attempt is scored here."""
    if not (status := cycle_status(home, home.get(CycleRow, cycle_id))).can_stop:
        raise refusal(status)
    home.update_cycle(cycle_id, stop_requested=True)
    status = _once_at_rest(home, terminal, cycle_id)
    if status.cycle.goal:
        show_status(home, terminal, status)
    elif status.word == "finished":
        _report(home, terminal, status.cycle)
    else:
        finish_cycle(home, terminal, status.cycle)


def finish_cycle(
    home: Home, terminal: Terminal, cycle: CycleRow, record: Path | None = None
) -> Candidate | None:
    cycle = run_to_end(home, cycle, terminal)
    if record:
        save_recording(home, cycle, record)
    return _report(home, terminal, cycle)


def _once_at_rest(home: Home, terminal: Terminal, cycle_id: str) -> CycleStatus:
    while (status := cycle_status(home, home.get(CycleRow, cycle_id))).word == "running":
        terminal.doing(status.line)
        pause(_LOOK_SECONDS, terminal.should_stop)
    return status


def _report(home: Home, terminal: Terminal, cycle: CycleRow) -> Candidate | None:
    if attempts := attempts_of(home, cycle.id):
        tokens, seconds = tokens_of(attempts), sum(a.seconds for a in attempts)
        terminal.say(f"The attempts took {tokens:,} tokens and {seconds:,.0f} s.")
    if cycle.task and (tokens := examiners_tokens(home, cycle.id)):
        terminal.say(f"The examiner took {tokens:,} tokens.")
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
