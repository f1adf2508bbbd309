"""Plan a cycle that starts from a candidate, with the person's note on it."""

from collections.abc import Collection
from dataclasses import replace

from quarantine.archive import unpack
from quarantine.merge import carry_over
from quarantine.patch import patch
from supervisor.candidates.quoting import refuse_quote
from supervisor.cycles.plan import CycleOptions, plan_cycle
from supervisor.errors import FieldError, SupervisorError
from supervisor.store.events import storable
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow, Examination, Registration
from supervisor.targets.state import current_state

_DIFF_SHOWN = 12_000  # characters


def plan_revision(
    home: Home, candidate_id: str, note: str, reveal: Collection[str], options: CycleOptions
) -> CycleRow:
    """Not saved yet. The examiner gets the task and the note. Only the coder gets the change.

    `reveal` names the examiner's test functions that the coder may read.
    """
    candidate, scoring = home.get(Candidate, candidate_id), newest_scoring(home, candidate_id)
    if candidate.verdict == "rejected" or candidate.state == "applied":
        why = "is applied" if candidate.state == "applied" else "failed the archive's checks"
        raise SupervisorError(f"The candidate {why}.", "Start a cycle with a task instead.")
    if not note.strip():
        raise FieldError("note", "The note is empty.", "Say what should be different.")
    evidence = evidence_of(scoring)
    tests = evidence.examined.tests if evidence.examined else []
    if unknown := set(reveal) - {test.function for test in tests}:
        names = ", ".join(dict.fromkeys(test.function for test in tests)) or "none"
        raise SupervisorError(f"The examiner has no test {min(unknown)}.", f"It has: {names}.")
    for test in tests:
        test.revealed |= test.function in reveal
    refuse_quote(note, evidence)

    registration = home.get(Registration, candidate.target)
    state, archive = current_state(home, registration), unpack(home.blobs.get(candidate.sha256))
    changes = carry_over(archive.changes, home.blobs.get_snapshot(scoring.base), state.base)
    task = f"{_task_of(home, candidate) or state.target.task}\n\nThe reviewer adds: {note.strip()}"
    cycle = plan_cycle(home, registration, state, replace(options, task=task))
    shown = [test for test in tests if test.revealed]
    codes = dict.fromkeys(test.code for test in shown)
    diff = patch(state.base, changes, "").decode(errors="replace")[:_DIFF_SHOWN]
    briefing = [f"The files hold an earlier change, which the reviewer has read:\n```\n{diff}```"]
    briefing += [f"The reviewer shows you this test:\n```\n{code}\n```" for code in codes]
    cycle.briefing, cycle.revises = storable("\n\n".join(briefing)), candidate.id
    cycle.start = home.blobs.put_snapshot(state.base.changed(changes))
    if shown and candidate.examination:
        examination = home.get(Examination, candidate.examination)
        home.update(examination, revealed=[*{*examination.revealed, *(one.id for one in shown)}])
    return cycle


def _task_of(home: Home, candidate: Candidate) -> str | None:
    if candidate.examination:
        return home.get(Examination, candidate.examination).task
    return home.get(CycleRow, candidate.run).task if candidate.run else None
