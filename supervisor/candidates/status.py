"""Whether a verdict still describes today's target, and what has been decided so far."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from sqlalchemy import exists
from sqlalchemy.orm import aliased, defer
from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from sandbox.engine import find_engine
from sandbox.errors import SandboxError
from supervisor.errors import EXPECTED
from supervisor.settings import Settings
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision, Registration, Scoring
from supervisor.targets.images import recipe_of
from supervisor.targets.state import Columns, TargetState, current_state

_Later = aliased(Decision)
IS_NEWEST_APPLY = (col(Decision.action) == "apply") & ~exists().where(
    col(_Later.candidate) == Decision.candidate,
    col(_Later.action) == "apply",
    col(_Later.id) > Decision.id,
)


def moved_since(scoring: Scoring, state: TargetState, settings: Settings) -> list[str]:
    """What has changed under the verdict, in words."""
    moved = state.differences(scoring)
    if settings.image != scoring.image_setting or _image_moved(scoring, state, settings):
        moved.append("the image")
    return moved


def columns_now(home: Home, target: str) -> Columns:
    return current_state(home, home.get(Registration, target)).columns


def out_of_date(
    home: Home, candidates: Sequence[Candidate], now: Callable[[Home, str], Columns] = columns_now
) -> set[str]:
    """The ids of the waiting ones whose target has changed since their verdict. Needs no engine."""
    waiting = {
        c.id: c.target for c in candidates if c.state == "waiting" and c.verdict != "rejected"
    }
    query = select(Scoring).where(col(Scoring.candidate).in_(waiting)).order_by(col(Scoring.id))
    light = query.options(defer(Scoring.evidence))  # type: ignore[arg-type]
    newest = {one.candidate: one for one in home.all(light)}
    found = set()
    for target in set(waiting.values()):
        own = [one for one in newest.values() if waiting[one.candidate] == target]
        with suppress(*EXPECTED):  # then all are, and the candidate's page names the trouble
            today = {**now(home, target), "image_setting": home.settings.image}
            own = [one for one in own if one.model_dump(include=set(today)) != today]
        found |= {one.candidate for one in own}
    return found


def decisions_on(home: Home, candidate_id: str) -> list[Decision]:
    query = select(Decision).where(Decision.candidate == candidate_id)
    return home.all(query.order_by(col(Decision.id)))


def standing_applies(home: Home, target: str, most: int) -> list[Decision]:
    """The last Apply of each of the newest candidates that are applied now, last one first."""
    applied = select(Candidate.id).where(Candidate.target == target, Candidate.state == "applied")
    ids = applied.order_by(col(Candidate.created).desc()).limit(most)
    query = select(Decision).where(col(Decision.candidate).in_(ids), IS_NEWEST_APPLY)
    return sorted(home.all(query), key=lambda decision: -decision.id)


def newest_apply(home: Home, target: str) -> Decision | None:
    return home.first(_applies(target).order_by(col(Decision.id).desc()))


def first_apply(home: Home, target: str) -> Decision | None:
    return home.first(_applies(target).order_by(col(Decision.id)))


def _applies(target: str) -> SelectOfScalar[Decision]:
    # A join would sort all that was ever applied; this stops at the first that fits.
    own = select(Candidate.state).where(
        Candidate.id == Decision.candidate, Candidate.target == target
    )
    return select(Decision).where(IS_NEWEST_APPLY, own.scalar_subquery() == "applied")


def _image_moved(scoring: Scoring, state: TargetState, settings: Settings) -> bool:
    try:
        with find_engine(settings.docker_host) as engine:
            return recipe_of(state, settings).differs_from(scoring.image, engine)
    except SandboxError:
        return False  # reviewing does not need an engine
