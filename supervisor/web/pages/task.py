"""Start from a sentence, and what a person does with the candidate that comes of it."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from supervisor.candidates import examiners_tests
from supervisor.candidates.hand_on import to_branch
from supervisor.cycles.plan import CycleOptions, DownloadOffer, checked_task, plan_cycle
from supervisor.cycles.revise import plan_revision
from supervisor.cycles.submitted_task import submit_for_task
from supervisor.errors import about_field
from supervisor.progress import Progress
from supervisor.store.cycle_status import running_rows
from supervisor.store.tables.core import Candidate, Examination
from supervisor.targets.init import find_or_draft_target
from supervisor.targets.state import current_state
from supervisor.web.context import TheHome, TheJobs, TheRunner
from supervisor.web.pages.cycle import to_running
from supervisor.web.rendering import page

router = APIRouter()

Text = Annotated[str, Form(max_length=100_000)]


@router.post("/tasks")
def start(
    home: TheHome,
    jobs: TheJobs,
    runner: TheRunner,
    target: Text,
    task: Text = "",
    change: Text = "",
    download: Annotated[bool, Form()] = False,
) -> Response:
    """With `change`, that is examined, and no cycle starts."""

    def work(progress: Progress) -> Response:
        with about_field("task"):
            words = None if change.strip() and not task.strip() else checked_task(task)
        with about_field("target"):
            registration = find_or_draft_target(home, target.strip(), progress)
        if change.strip():
            path = Path(change.strip()).expanduser()
            with about_field("change"):
                return _to(submit_for_task(home, registration, path, words, progress).id)
        state = current_state(home, registration)
        try:
            cycle = plan_cycle(
                home, registration, state, CycleOptions(task=words, download=download)
            )
        except DownloadOffer as offer:
            fields = {"target": registration.name, "task": words}
            return page("offer.html", offer=str(offer), action="/tasks", fields=fields)
        runner.start(cycle)
        return RedirectResponse(f"/cycles/{cycle.id}", 303)

    return jobs.run(f"Starting on {target}: {task[:60] or change}", "/", work)


@router.post("/candidates/{candidate_id}/revise")
def revise(
    candidate_id: str,
    home: TheHome,
    runner: TheRunner,
    note: Text = "",
    reveal: Annotated[list[str], Form()] = [],  # noqa: B006
    download: Annotated[bool, Form()] = False,
) -> Response:
    with home.lock(f"revise-{home.get(Candidate, candidate_id).id}"):  # a double click starts one
        for status in running_rows(home):
            if (status.cycle.revises, status.word) == (candidate_id, "running"):
                return to_running(status.cycle.id)
        try:
            cycle = plan_revision(home, candidate_id, note, reveal, CycleOptions(download=download))
        except DownloadOffer as offer:
            action, fields = f"/candidates/{candidate_id}/revise", {"note": note, "reveal": reveal}
            return page("offer.html", offer=str(offer), action=action, fields=fields)
        runner.start(cycle)
    return RedirectResponse(f"/cycles/{cycle.id}", 303)


@router.post("/candidates/{candidate_id}/dismiss")
def dismiss(
    candidate_id: str,
    home: TheHome,
    jobs: TheJobs,
    test: Annotated[list[str], Form()],
    reason: Text = "",
) -> Response:
    return jobs.run(
        f"Scoring candidate {candidate_id} without {test[0]}",
        f"/candidates/{candidate_id}",
        lambda progress: _to(
            examiners_tests.dismiss(home, candidate_id, test, reason, progress).id
        ),
    )


@router.post("/candidates/{candidate_id}/keep-tests")
def keep_tests(candidate_id: str, home: TheHome, jobs: TheJobs) -> Response:
    return jobs.run(
        f"Scoring candidate {candidate_id} with the examiner's tests",
        f"/candidates/{candidate_id}",
        lambda progress: _to(examiners_tests.keep(home, candidate_id, progress).id),
    )


@router.post("/candidates/{candidate_id}/branch")
def branch(candidate_id: str, home: TheHome, name: Text = "") -> Response:
    to_branch(home, home.get(Candidate, candidate_id), name.strip())
    return RedirectResponse(f"/candidates/{candidate_id}#hand-on", 303)


@router.get("/examinations/{examination_id}")
def transcript(examination_id: str, home: TheHome) -> Response:
    return page("examination.html", examination=home.get(Examination, examination_id))


def _to(candidate_id: str) -> Response:
    return RedirectResponse(f"/candidates/{candidate_id}", 303)
