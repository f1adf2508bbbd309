"""Observe: the only place where a dimension gets a value."""

import json
import time
from collections.abc import Collection

from quarantine.snapshot import sha256
from supervisor.goals.define.dimension import Dimension, works_on
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules.evidence import confidence_in
from supervisor.goals.rules.stalls import Move
from supervisor.goals.sources.source import Seen, Source
from supervisor.goals.status import inbox
from supervisor.goals.status.values import DimensionStatus, dimension_statuses
from supervisor.goals.steps.stage import working_state
from supervisor.store.events import storable
from supervisor.store.tables.goals import Goal, Observation, Status
from supervisor.targets.state import TargetState


def observe(
    resources: GoalResources,
    goal: Goal,
    *,
    afresh: bool = False,
    on_schedule: bool = True,
    also: Collection[str] = (),
) -> dict[str, Move]:
    """Observe what has changed or is due, or with `afresh` all. Returns the moves that count."""
    home, before, due = resources.home, dimension_statuses(resources.home, goal), set()
    today = _today(resources, goal, before)
    for status in before:
        dimension, last = status.dimension, status.applied
        if dimension.proposed and not goal.accepted:
            continue
        is_due = (
            on_schedule and not works_on(home, goal, dimension) and status.next_due <= time.time()
        )
        is_stale = not last or (dimension.on_target and last.version != _version(dimension, today))
        wanted = is_due or is_stale
        if wanted or afresh or dimension.name in also or dimension.kind == "person":
            is_fresh = _observe_applied(
                resources, goal, dimension, today, scheduled=is_due, wanted=wanted and on_schedule
            )
            if is_fresh and is_due:
                due.add(dimension.name)
        _observe_staged(resources, status, today, afresh=is_due)
    is_stalled = goal.status == Status.STALLED
    pairs = zip(before, dimension_statuses(home, goal), strict=True) if due or is_stalled else ()
    return {
        old.dimension.name: (_distance_in_last_loop(old), new.distance)
        for old, new in pairs
        if (_has_gained(old, new) if is_stalled else old.dimension.name in due and new.has_new_data)
    }


def _has_gained(old: DimensionStatus, new: DimensionStatus) -> bool:
    """For a stalled goal only a gain outside is news, and it need not wait for the schedule."""
    dimension = old.dimension
    return (
        not dimension.on_target
        and old.value is not None
        and dimension.is_closer(new.value, old.value)
    )


def _distance_in_last_loop(status: DimensionStatus) -> float | None:
    """An early look must not take the move away from the loop that follows it."""
    if status.dimension.on_target or not status.scheduled:
        return status.distance
    return status.dimension.distance(status.scheduled[0].value)


def observe_work(resources: GoalResources, goal: Goal, names: Collection[str]) -> None:
    """After a task, whatever its result: a fresh look at the best snapshot so far."""
    before = dimension_statuses(resources.home, goal)
    today = _today(resources, goal, before)
    for status in before:
        afresh, dimension = status.dimension.name in names, status.dimension
        if not _observe_staged(resources, status, today, afresh=afresh) and afresh:
            _observe_applied(resources, goal, dimension, today, scheduled=False, wanted=True)


def observe_again(resources: GoalResources, goal: Goal, since: float) -> None:
    """Before completion: nothing counts that was last seen before `since`.

    A target is measured a second time at once. An outside source is read again in a later
    iteration, so that one spike is not seen twice.
    """
    resources.look_again()
    before = dimension_statuses(resources.home, goal)
    today = _today(resources, goal, before)
    for status in before:
        dimension, is_once = status.dimension, not status.holds(2)
        is_old = not status.applied or status.applied.created < since
        if dimension.kind == "person":
            is_wanted = is_once
        else:
            is_wanted = is_old or (is_once and dimension.on_target)
        if is_wanted:
            _observe_applied(resources, goal, dimension, today, scheduled=False, wanted=True)


def _today(
    resources: GoalResources, goal: Goal, known: list[DimensionStatus]
) -> TargetState | None:
    if not (goal.target and any(status.dimension.on_target for status in known)):
        return None
    return resources.today(goal)


def _version(dimension: Dimension, today: TargetState | None) -> str:
    if not (today and dimension.on_target):
        return ""
    return f"{today.base.hash}:{sha256(json.dumps(today.columns).encode())}"


def _observe_applied(
    resources: GoalResources,
    goal: Goal,
    dimension: Dimension,
    today: TargetState | None,
    *,
    scheduled: bool,
    wanted: bool,
) -> bool:
    """False if the person must enter it and has not. If it is `wanted`, they are asked."""
    home, entry = resources.home, None
    if dimension.kind == "person":
        entry = inbox.newest_item(home, goal, "value", dimension.name)
        if not entry or entry.state != "yes":
            if wanted:
                title = dimension.source.get("question") or f"What is {dimension.name} now?"
                text = f"The aim is {dimension.aim}."
                inbox.ask(home, goal, "value", title, text, subject=dimension.name)
            return False
        home.update(entry, state="closed")
    resources.progress.doing(f"Observing {dimension.name}")
    place = (
        (today.base, resources.evaluator(today)) if today and dimension.on_target else (None, None)
    )
    found = resources.read(
        dimension, *place, is_applied=True, entered=entry.answer if entry else None
    )
    _record(
        resources,
        goal,
        dimension,
        "applied",
        _version(dimension, today),
        *found,
        scheduled=scheduled,
    )
    return True


def _observe_staged(
    resources: GoalResources, status: DimensionStatus, today: TargetState | None, *, afresh: bool
) -> bool:
    """False if the dimension has no side but the applied one."""
    goal, dimension = status.goal, status.dimension
    if not (today and dimension.on_target and (goal.staged or dimension.kind == "score")):
        return False
    state, snapshot = working_state(resources.home, goal, today)
    last = status.newest("staged")
    is_older = not goal.staged and (
        not status.applied or status.applied.version != _version(dimension, today)
    )
    if afresh or is_older or not last or last.version != snapshot.hash:
        resources.progress.doing(f"Observing {dimension.name}")
        found = resources.read(dimension, snapshot, resources.evaluator(state))
        _record(resources, goal, dimension, "staged", snapshot.hash, *found)
    return True


def _record(
    resources: GoalResources,
    goal: Goal,
    dimension: Dimension,
    side: str,
    version: str,
    source: Source,
    seen: Seen,
    scheduled: bool = False,
) -> None:
    layer = seen.layer or source.layer
    is_known, evidence = dimension.distance(seen.value) is not None, seen.evidence
    if not is_known and seen.value is not None:
        evidence = f"{seen.value!r:.200} is no number. {evidence}"
    resources.home.save(
        Observation(
            goal=goal.id,
            dimension=dimension.name,
            source=dimension.key(goal.target),
            side=side,
            version=version or (seen.stamp and sha256(seen.stamp.encode(errors="replace"))[:16]),
            scheduled=scheduled,
            value=seen.value if is_known else None,
            layer=layer.value,
            confidence=confidence_in(layer, source.confidence),
            evidence=storable(evidence),
            advice=storable(seen.advice),
        )
    )
