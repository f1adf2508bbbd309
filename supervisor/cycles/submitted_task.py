"""Have a change that was made elsewhere examined. The examiner never sees that change."""

from functools import partial
from pathlib import Path

from supervisor.candidates.submit import submit
from supervisor.cycles.examine import examine, examiners_model
from supervisor.cycles.plan import checked_task, choose_for
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Examination, Registration
from supervisor.targets.evaluator import VisibleEvaluator


def submit_for_task(
    home: Home, registration: Registration, path: Path, task: str | None, progress: Progress
) -> Candidate:
    if task is None:
        return submit(home, registration, path, progress)
    return submit(
        home, registration, path, progress, partial(_examine, home, checked_task(task), progress)
    )


def _examine(home: Home, task: str, progress: Progress, evaluator: VisibleEvaluator) -> Examination:
    usual = partial(choose_for, home.settings, None, None, download=False)
    with (
        ModelPool(home.settings, progress) as models,
        examiners_model(home.settings, progress, models, usual) as model,
    ):
        return examine(home, evaluator, task, model, progress)
