"""Whether a verdict still describes today's target, and what has been decided so far."""

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from sandbox.engine import find_engine
from sandbox.errors import SandboxError
from supervisor.settings import Settings
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision, Scoring
from supervisor.targets.images import recipe_of
from supervisor.targets.state import TargetState


def moved_since(scoring: Scoring, state: TargetState, settings: Settings) -> list[str]:
    """What has changed under the verdict, in words."""
    moved = state.differences(scoring)
    if settings.image != scoring.image_setting or _image_moved(scoring, state, settings):
        moved.append("the image")
    return moved


def decisions_on(home: Home, candidate_id: str) -> list[Decision]:
    query = select(Decision).where(Decision.candidate == candidate_id)
    return home.all(query.order_by(col(Decision.id)))


def newest_apply(home: Home, target: str) -> Decision | None:
    """The one Apply on `target` that can be undone now."""
    return home.first(_applies(target).order_by(col(Decision.id).desc()))


def first_apply(home: Home, target: str) -> Decision | None:
    return home.first(_applies(target).order_by(col(Decision.id)))


def _applies(target: str) -> SelectOfScalar[Decision]:
    # A join would sort all that was ever applied; this stops at the first that fits.
    own = select(Candidate.state).where(
        Candidate.id == Decision.candidate, Candidate.target == target
    )
    return select(Decision).where(Decision.action == "apply", own.scalar_subquery() == "applied")


def _image_moved(scoring: Scoring, state: TargetState, settings: Settings) -> bool:
    try:
        with find_engine(settings.docker_host) as engine:
            return recipe_of(state, settings).differs_from(scoring.image, engine)
    except SandboxError:
        return False  # reviewing does not need an engine
