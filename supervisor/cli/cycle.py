"""`coldframe cycle`: start a cycle or go on with one, and follow it to its end."""

import os
import threading
from dataclasses import replace
from pathlib import Path

from supervisor.cli.cycle_views import report_candidate, report_no_candidate
from supervisor.cli.terminal import Terminal, ticks
from supervisor.cycles.plan import (
    DownloadOffer,
    Wishes,
    attempts_of,
    candidate_of,
    plan_cycle,
    recording_of,
    replan,
)
from supervisor.cycles.search import tokens_of
from supervisor.errors import SupervisorError
from supervisor.goals.webhook import announce_or_warn
from supervisor.runs.ownership import cut_short
from supervisor.store.basis import current_basis
from supervisor.store.events import events_of, latest_act
from supervisor.store.home import Home
from supervisor.store.tables import Run
from supervisor.store.targets import find_or_add_target


def run_cycle(
    home: Home, terminal: Terminal, target: str, wishes: Wishes, *, fresh: bool, record: Path | None
) -> None:
    if record and not os.access(record.parent, os.W_OK):
        raise SupervisorError(f"Cannot write {record}.", "Name a file in a folder that exists.")
    run = _prepare(home, terminal, target, wishes, fresh)
    from supervisor.runs.runner import Runner  # slow to import, so only once the input is good

    seen = max((event.id for event in events_of(home, run.id)), default=0)
    try:
        with Runner(home) as runner:
            _follow(home, terminal, run.id, runner.start(run), seen)
    except KeyboardInterrupt:
        finished = len(attempts_of(home, run.id))
        kept = " The same command goes on from there." if finished else ""
        terminal.say(f"Interrupted after {finished} finished attempts.{kept}")
        raise
    run = home.get(Run, run.id)
    if run.status != "finished":
        kept = " The same command goes on from the last attempt." if run.status == "paused" else ""
        raise SupervisorError(run.outcome, run.remedy + kept)
    if record:
        record.write_text(
            recording_of(home, run).model_dump_json(indent=1, exclude_defaults=True) + "\n"
        )
    if attempts := attempts_of(home, run.id):
        tokens, seconds = tokens_of(attempts), sum(a.seconds for a in attempts)
        terminal.say(f"The attempts took {tokens:,} tokens and {seconds:,.0f} s.")
    if candidate := candidate_of(home, run.id):
        announce_or_warn(home, terminal)
        report_candidate(home, terminal, candidate)
    else:
        report_no_candidate(terminal, run)


def _prepare(home: Home, terminal: Terminal, target: str, wishes: Wishes, fresh: bool) -> Run:
    registration = find_or_add_target(home, target)
    basis = current_basis(home, registration)
    run = None if fresh else cut_short(home, registration.name, wishes)
    if run and (moved := basis.differences(run)):
        terminal.warn(
            f"Cycle {run.id} was cut short, but {' and '.join(moved)} changed since, so this is "
            "a new one. Resume or stop that one on the dashboard."
        )
    elif run:
        replan(home, run, wishes)
        finished = len(attempts_of(home, run.id))
        terminal.say(
            f"Going on with cycle {run.id} after attempt {finished} (--fresh starts anew)."
        )
        return run
    try:
        run = plan_cycle(home, registration, basis, wishes)
    except DownloadOffer as offer:
        if not terminal.confirm(f"{offer} Download it?"):
            raise
        run = plan_cycle(home, registration, basis, replace(wishes, download=True))
    kind = "Replay" if run.replay else "Cycle"
    terminal.say(
        f"{kind} {run.id} on {run.target} ({registration.folder}), --seed {run.seed}", "bold"
    )
    return run


def _follow(
    home: Home, terminal: Terminal, run_id: str, thread: threading.Thread, seen: int
) -> None:
    for tick, _ in enumerate(ticks(thread)):
        for event in events_of(home, run_id, after=seen):
            (terminal.warn if event.kind == "warning" else terminal.say)(event.text)
            seen = event.id
        if tick % 4 == 0 and (run := home.get(Run, run_id)).doing:
            terminal.doing(run.doing + latest_act(home, run_id), run.done, run.total)
