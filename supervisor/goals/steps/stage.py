"""A goal's best snapshot so far: it becomes one candidate, whose fate the goal then follows."""

from sqlmodel import col, select

from quarantine.errors import QuarantineError
from quarantine.merge import carry_over
from quarantine.snapshot import Snapshot
from supervisor.agents.catalogue import label
from supervisor.candidates.create import create_candidate
from supervisor.candidates.score import score_candidate
from supervisor.candidates.status import decisions_on
from supervisor.candidates.submit import mark_carried
from supervisor.cycles.examine import examine, examiners_model
from supervisor.cycles.plan import DownloadOffer, examination_of
from supervisor.errors import ModelError
from supervisor.goals.define.dimension import dimensions_of
from supervisor.goals.define.lifecycle import archive, pause, start_anew
from supervisor.goals.resources import GoalResources
from supervisor.goals.status import inbox
from supervisor.goals.status.records import tasks_of, tree
from supervisor.progress import Progress
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision, Registration, Scoring
from supervisor.store.tables.goals import Goal, GoalEvent, Task
from supervisor.targets.scorers.model import scoring_tokens
from supervisor.targets.state import TargetState, current_state

_BEST_FIRST = (
    "improved",
    "fixed",
    "mixed",
    "unchanged",
    "overfit",
    "regressed",
    "broken",
    "rejected",
)


def working_state(home: Home, goal: Goal, today: TargetState) -> tuple[TargetState, Snapshot]:
    """What the next task builds on."""
    return _staged(home, goal) if goal.staged else (today, today.base)


def ship(resources: GoalResources, goal: Goal) -> Candidate | None:
    """Quarantine the whole staged change. Only here does it meet the hidden cases, and once."""
    home = resources.home
    if not (goal.staged_by and goal.target):
        return None
    if not (candidate := _live(home, goal.staged_by)):  # it takes the id of its last task
        state, snapshot = _staged(home, goal)
        kept = contributions(home, home.get(Task, goal.staged_by))
        agents = " and ".join(sorted({label(task.agent) for task in kept}))
        origin = f"{agents}, for the goal “{goal.text:.200}”"
        candidate = create_candidate(
            home,
            goal.target,
            state.base,
            snapshot,
            origin,
            id=goal.staged_by,
            uncontained=not all(task.contained for task in kept),
        )
        candidate.examination = _examination(resources, goal, state)
        resources.progress.doing("Scoring the whole change for its verdict")
        evaluator = resources.evaluator(state)
        score_candidate(home, evaluator, candidate, progress=resources.progress)
        resources.tokens += scoring_tokens(evaluator.visible.scorer)
    if (earlier := _live(home, goal.candidate)) and earlier.id != candidate.id:
        _supersede(home, earlier, candidate)
    home.update(goal, candidate=candidate.id)
    return candidate


def contributions(home: Home, last: Task) -> list[Task]:
    """The tasks whose work is in the snapshot that `last` gave, oldest first."""
    tasks = [t for t in tasks_of(home, home.get(Goal, last.goal)) if t.created <= last.created]
    kept = [task for task in tasks if task.basis and task.has_helped]
    from_source = [n for n, task in enumerate(kept) if task.start == (task.basis or {})["base"]]
    return kept[max(from_source, default=0) :]


def candidates_of(home: Home, goal: Goal) -> list[Candidate]:
    """All that it has left, newest first. Each has the id of its last task, until carried over."""
    tasks = select(Task.id).where(Task.goal == goal.id)
    ids = home.all(select(Candidate.id).where(col(Candidate.id).in_(tasks)))
    found = {one.id: one for name in ids if (one := _live(home, name))}
    return sorted(found.values(), key=lambda one: -one.created)


def follow(home: Home, goal: Goal) -> bool:
    """Take in what the person has decided. True if a source may have changed."""
    newest, candidate = newest_decision(home, goal), _live(home, goal.candidate)
    has_news = newest != goal.decision
    home.update(goal, decision=newest)  # first, or a fault below would wake `serve` for ever
    if candidate and candidate.state != "waiting":
        is_whole = goal.staged_by is None or _live(home, goal.staged_by) == candidate
        if is_whole or candidate.state == "rejected":
            home.update(goal, staged=None, staged_by=None)
        elif first := home.first(
            select(Scoring).where(Scoring.candidate == goal.candidate).order_by(col(Scoring.id))
        ):
            catch_up(home, goal, applied=first.evidence["snapshot"])
        home.update(goal, candidate=None)
        text = f"Candidate {candidate.id} was {candidate.state}."
        home.save(GoalEvent(goal=goal.id, kind="progress", text=text))
        start_anew(home, goal)
    elif candidate:
        home.update(goal, candidate=candidate.id)
    return has_news


def catch_up(home: Home, goal: Goal, applied: str | None = None) -> None:
    """Carry the staged work over to today's source. `applied` is a part of it that is in there."""
    if not (goal.staged and goal.target):
        return
    state, snapshot = _staged(home, goal)
    today = current_state(home, home.get(Registration, goal.target))
    if state.columns == today.columns:
        return
    then = home.blobs.get_snapshot(applied) if applied else state.base
    changes = snapshot.changes_from(then)
    if today.base.changed(changes) == today.base:
        home.update(goal, staged=None, staged_by=None)
        return
    try:
        merged = today.base.changed(carry_over(changes, then, today.base))
    except QuarantineError as conflict:
        remedy = "Tasks go on from the older source until you reject its candidate."
        title, text = "The staged work cannot follow your edits", f"{conflict} {remedy}"
        inbox.ask(home, goal, "text", title, text, subject=f"conflict {state.base.hash}", once=True)
        return
    columns, staged = dict(today.keep(home.blobs)), home.blobs.put_snapshot(merged)
    with home.transaction() as session:
        task = session.get_one(Task, goal.staged_by)
        task.start = today.base.hash if task.start == state.base.hash else task.start
        task.basis = columns
        session.get_one(Goal, goal.id).staged = staged


def put_away(home: Home, goal: Goal, progress: Progress) -> None:
    """Archive it, once all that it has staged is in quarantine."""
    pause(home, goal)
    for _, one in tree(home, goal):
        with home.lock(one.lock_name):  # a run sees the pause, and lets go
            one = home.get(Goal, one.id)
            with GoalResources(home, one, progress) as resources:
                ship(resources, one)
    archive(home, goal)


def newest_decision(home: Home, goal: Goal) -> int:
    """On any target in the goal's folder; for a goal with no target, on any at all."""
    query = select(Decision.id).order_by(col(Decision.id).desc())
    if goal.target:
        folder = home.get(Registration, goal.target).folder
        neighbours = select(Registration.name).where(Registration.folder == folder)
        target = select(Candidate.target).where(Candidate.id == Decision.candidate)
        query = query.where(target.scalar_subquery().in_(neighbours))
    return home.first(query) or 0


def _examination(resources: GoalResources, goal: Goal, state: TargetState) -> str | None:
    """Where a model chose the measure for a goal's words, an examiner tests those words too."""
    home, progress = resources.home, resources.progress
    is_in_words = any(one.proposed and one.on_target for one in dimensions_of(goal))
    if not (is_in_words and state.target.score.traits.examinable):
        return None
    name = f"{goal.id}-{state.base.hash[:12]}"
    if examination_of(home, name):
        return name
    visible = resources.evaluator(state).visible
    try:
        with examiners_model(
            resources.settings, progress, resources.models, resources.choice
        ) as model:
            examination = examine(home, visible, goal.text, model, progress)
    except (ModelError, DownloadOffer) as error:  # the staged work must still reach the person
        progress.warn(f"The examiner wrote no tests. {error}")
        return None
    examination.id = name
    resources.tokens += examination.tokens
    home.save(examination)
    return name


def _staged(home: Home, goal: Goal) -> tuple[TargetState, Snapshot]:
    columns = home.get(Task, str(goal.staged_by)).basis or {}
    return TargetState.kept(home, str(goal.target), columns), home.blobs.get_snapshot(
        str(goal.staged)
    )


def _live(home: Home, candidate_id: str | None) -> Candidate | None:
    """The candidate, or the one that it was carried over to."""
    candidate = home.first(select(Candidate).where(Candidate.id == candidate_id))
    if candidate and candidate.state == "carried":
        return _live(home, decisions_on(home, candidate.id)[-1].reason)
    return candidate


def _supersede(home: Home, earlier: Candidate, later: Candidate) -> None:
    """A later candidate with a worse verdict takes no better one from the person."""
    if _BEST_FIRST.index(later.verdict) <= _BEST_FIRST.index(earlier.verdict):
        mark_carried(home, earlier, later, "waiting")
