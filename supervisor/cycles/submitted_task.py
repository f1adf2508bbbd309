"""Have a change that was made elsewhere examined. The examiner never sees that change."""

from functools import partial
from pathlib import Path

from supervisor.candidates.submit import submit
from supervisor.cycles.examine import examine, has_own_model, own_model
from supervisor.cycles.plan import checked_task, choose_for
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Examination, Registration
from supervisor.targets.evaluator import VisibleEvaluator


def submit_for_task(
    home: Home, registration: Registration, path: Path, task: str | None, progress: Progress
) -> Candidate:
    if task is None:
        return submit(home, registration, path, progress)
    if not has_own_model(home.settings):
        choose_for(home.settings, None, None, download=False)  # a download needs a yes
    return submit(
        home, registration, path, progress, partial(_examine, home, checked_task(task), progress)
    )


def _examine(home: Home, task: str, progress: Progress, evaluator: VisibleEvaluator) -> Examination:
    with own_model(home.settings, progress) as model:
        return examine(home, evaluator, task, model, progress)
