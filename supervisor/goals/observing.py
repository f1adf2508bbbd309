"""Observe: the only place where a dimension gets a value."""

import json
import time
from collections.abc import Collection

from quarantine.snapshot import sha256
from supervisor.goals import inbox
from supervisor.goals.agents.catalogue import works_on
from supervisor.goals.dimension import Dimension
from supervisor.goals.rules.evidence import confidence_in
from supervisor.goals.rules.stalls import Move
from supervisor.goals.sources.source import Seen, Source
from supervisor.goals.staging import working_basis
from supervisor.goals.standing import Standing, standings
from supervisor.goals.workshop import Workshop
from supervisor.store.basis import Basis
from supervisor.store.events import storable
from supervisor.store.goal_tables import Goal, Observation


def observe(
    shop: Workshop, goal: Goal, *, afresh: bool = False, on_schedule: bool = True
) -> dict[str, Move]:
    """Observe what has changed or is due, or with `afresh` all. Returns how the due ones moved."""
    home, before, due = shop.home, standings(shop.home, goal), set()
    today = _today(shop, goal, before)
    for standing in before:
        dimension, last = standing.dimension, standing.applied
        if dimension.proposed and not goal.accepted:
            continue
        is_due = (
            on_schedule and not works_on(home, goal, dimension) and standing.next_due <= time.time()
        )
        is_stale = not last or last.version != _version(dimension, today)
        wanted = is_due or is_stale
        if wanted or afresh or dimension.kind == "person":
            is_fresh = _observe_applied(
                shop, goal, dimension, today, scheduled=is_due, wanted=wanted and on_schedule
            )
            if is_fresh and is_due:
                due.add(dimension.name)
        _observe_staged(shop, standing, today, afresh=is_due)
    after = zip(before, standings(home, goal), strict=True) if due else ()
    return {
        old.dimension.name: (old.distance, new.distance)
        for old, new in after
        if old.dimension.name in due
    }


def observe_work(shop: Workshop, goal: Goal, names: Collection[str]) -> None:
    """After a task, whatever its verdict: a fresh look at the best snapshot so far."""
    before = standings(shop.home, goal)
    today = _today(shop, goal, before)
    for standing in before:
        afresh, dimension = standing.dimension.name in names, standing.dimension
        if not _observe_staged(shop, standing, today, afresh=afresh) and afresh:
            _observe_applied(shop, goal, dimension, today, scheduled=False, wanted=True)


def observe_again(shop: Workshop, goal: Goal, since: float) -> None:
    """Before completion: nothing counts that was last seen before `since`.

    A target is measured a second time at once. An outside source is read again in a later
    iteration, so that one spike is not seen twice.
    """
    shop.look_again()
    before = standings(shop.home, goal)
    today = _today(shop, goal, before)
    for standing in before:
        dimension, is_once = standing.dimension, not standing.holds(2)
        is_old = not standing.applied or standing.applied.created < since
        if dimension.kind == "person":
            is_wanted = is_once
        else:
            is_wanted = is_old or (is_once and dimension.on_target)
        if is_wanted:
            _observe_applied(shop, goal, dimension, today, scheduled=False, wanted=True)


def _today(shop: Workshop, goal: Goal, known: list[Standing]) -> Basis | None:
    if not (goal.target and any(standing.dimension.on_target for standing in known)):
        return None
    return shop.today(goal)


def _version(dimension: Dimension, today: Basis | None) -> str:
    if not (today and dimension.on_target):
        return ""
    return f"{today.base.hash}:{sha256(json.dumps(today.columns).encode())}"


def _observe_applied(
    shop: Workshop,
    goal: Goal,
    dimension: Dimension,
    today: Basis | None,
    *,
    scheduled: bool,
    wanted: bool,
) -> bool:
    """False if the person must enter it and has not. If it is `wanted`, they are asked."""
    home, entry = shop.home, None
    if dimension.kind == "person":
        entry = inbox.newest_ask(home, goal, "value", dimension.name)
        if not entry or entry.state != "yes":
            if wanted:
                title = dimension.source.get("question") or f"What is {dimension.name} now?"
                text = f"The aim is {dimension.aim}."
                inbox.ask(home, goal, "value", title, text, subject=dimension.name)
            return False
        home.update(entry, state="closed")
    shop.progress.doing(f"Observing {dimension.name}")
    place = (today.base, shop.bench(today)) if today and dimension.on_target else (None, None)
    found = shop.read(dimension, *place, is_applied=True, entered=entry.answer if entry else None)
    _record(
        shop, goal, dimension, "applied", _version(dimension, today), *found, scheduled=scheduled
    )
    return True


def _observe_staged(
    shop: Workshop, standing: Standing, today: Basis | None, *, afresh: bool
) -> bool:
    """False if the dimension has no side but the applied one."""
    goal, dimension = standing.goal, standing.dimension
    if not (today and dimension.on_target and (goal.staged or dimension.kind == "score")):
        return False
    basis, snapshot = working_basis(shop.home, goal, today)
    last = standing.newest("staged")
    is_older = not goal.staged and (
        not standing.applied or standing.applied.version != _version(dimension, today)
    )
    if afresh or is_older or not last or last.version != snapshot.hash:
        shop.progress.doing(f"Observing {dimension.name}")
        found = shop.read(dimension, snapshot, shop.bench(basis))
        _record(shop, goal, dimension, "staged", snapshot.hash, *found)
    return True


def _record(
    shop: Workshop,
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
    shop.home.save(
        Observation(
            goal=goal.id,
            dimension=dimension.name,
            source=dimension.key(goal.target),
            side=side,
            version=version,
            scheduled=scheduled,
            value=seen.value if is_known else None,
            layer=layer.value,
            confidence=confidence_in(layer, source.confidence),
            evidence=storable(evidence),
            advice=storable(seen.advice),
        )
    )
