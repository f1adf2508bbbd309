"""Verify a task: run its check, then an independent review, and record the agent's report."""

import time

from quarantine.archive import check, pack, unpack
from quarantine.errors import Rejected
from quarantine.patch import patch
from quarantine.snapshot import Snapshot
from supervisor.agents.agent import Delivery
from supervisor.agents.catalogue import label
from supervisor.cycles.attempt import measure
from supervisor.goals.define.dimension import Dimension
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules.evidence import Layer, claimed_value, confidence_in
from supervisor.goals.rules.gap import Value
from supervisor.goals.status import inbox
from supervisor.goals.status.values import DimensionStatus, dimension_statuses
from supervisor.roles.reviewer import REVIEWER
from supervisor.roles.role import Material
from supervisor.store.events import storable
from supervisor.store.tables.goals import Goal, Observation, Task

_SHOWN = 30_000  # characters of work, to the reviewer
_KEPT = 100_000


def verify(
    resources: GoalResources, status: DimensionStatus, task: Task, delivery: Delivery
) -> None:
    """Work on a source is checked now, and staged unless it fails. Other work awaits its check."""
    home, goal = resources.home, status.goal
    home.update(
        task,
        report=storable(_cut(delivery.report, _KEPT)),
        delivered=storable(_cut(delivery.text, _KEPT)),
    )
    _record_claim(resources, status, task)
    if task.delivered.strip():
        if not task.start:  # a newer plan takes the place of the older
            inbox.withdraw_tasks(home, goal, task.dimension, but=task.id)
        title = f"From {label(task.agent)}: {task.title}"
        inbox.ask(home, goal, "text", title, task.delivered, subject=task.id, once=True)
    if not task.start:
        if task.delivered.strip() and not delivery.failure:
            home.update(task, state="pending", ended=time.time())
        else:
            _conclude(
                resources, task, False, f"Nothing was delivered: {delivery.failure or 'no text'}."
            )
        return
    start, result = home.blobs.get_snapshot(task.start), delivery.files
    if result is None or result == start:  # work that was cut short is checked like any other
        why = f" ({delivery.failure})" if delivery.failure else ""
        _conclude(resources, task, False, f"No file was changed{why}.")
        return
    resources.progress.doing(f"Loop {task.loop}: running the check")
    passed, words = _check(resources, status, task, start, result)
    work = patch(start, result.changes_from(start)).decode(errors="replace") if passed else ""
    _conclude(resources, task, passed, words, work, result)


def verify_later(resources: GoalResources, status: DimensionStatus, task: Task) -> bool:
    """Run a pending task's check, if its observation has come. True if it has."""
    since = [one for one in status.on("applied") if one.created > (task.ended or 0)]
    if not (
        (any(one.scheduled for one in since) and status.has_new_data)
        or (since and status.is_reached)
    ):
        return False
    dimension, value = status.dimension, status.value
    words = _movement(dimension, task.before, value)
    _conclude(resources, task, dimension.is_closer(value, task.before), words, task.delivered)
    return True


def _check(
    resources: GoalResources, status: DimensionStatus, task: Task, start: Snapshot, result: Snapshot
) -> tuple[bool, str]:
    state = resources.state_of(task)
    if result == state.base:
        return False, "It only undoes the earlier work."
    try:
        changes = result.changes_from(state.base)
        check(unpack(pack(state.target.name, state.base, changes)), state.rules, state.base)
    except Rejected as refusal:
        return False, f"The change is not allowed: {refusal!s:.1000}"
    evaluator = resources.evaluator(state)
    visible = evaluator.visible.for_task(task.text, start)
    work, before = measure(result, visible), visible.observe(start)
    if work.flaw:
        guard = "" if work.batch.broken else visible.guard_failure(result)
        return False, f"{work.flaw[0].upper()}{work.flaw[1:].rstrip('.')}. {guard or ''}".strip()
    if work.batch.passed < before.passed:
        return False, f"It passes {before.passed - work.batch.passed} fewer visible cases."
    words = ""
    for one in dimension_statuses(resources.home, status.goal):
        if not one.dimension.on_target:
            continue
        dimension, value = one.dimension, resources.read(one.dimension, result, evaluator)[1].value
        moved = _movement(dimension, one.to_beat, value)
        # The scorer knows a metric's noise, and two readings do not.
        gain = work.batch.score - before.score if dimension.kind == "metric" else None
        if dimension.name == task.dimension:
            if not dimension.is_closer(value, one.to_beat) or (gain is not None and gain <= 0):
                return False, f"No gain: {moved}"
            words = moved
        elif dimension.is_closer(one.to_beat, value) and gain != 0:
            return False, f"Another dimension got worse: {moved}"
    return True, words


def _conclude(
    resources: GoalResources,
    task: Task,
    passed: bool,
    words: str,
    work: str = "",
    result: Snapshot | None = None,
) -> None:
    """A failed check always fails. A review cannot overrule a passed one, only make it partial."""
    verdict, review = _review(resources, task, words, work) if passed else ("fail", "")
    staged = resources.home.blobs.put_snapshot(result) if passed and result else None
    with resources.home.transaction() as session:
        row = session.get_one(Task, task.id)
        row.checked, row.review, row.verdict = storable(words), review, verdict
        row.state, row.ended = "verified" if task.start else "done", time.time()
        if staged:
            goal = session.get_one(Goal, task.goal)
            goal.staged, goal.staged_by = staged, task.id


def _review(resources: GoalResources, task: Task, checked: str, work: str) -> tuple[str, str]:
    """The result of work that has passed its check, and the review in words."""
    resources.progress.doing(f"Loop {task.loop}: reviewing the work")
    material: Material = {
        "task": {"task": task.text},
        "visible cases": {"checked": checked},
        "change": {"work": _cut(work, _SHOWN)},
    }
    answer = resources.answer(REVIEWER, material) or {}
    if (said := str(answer.get("verdict")).lower()) not in ("pass", "partial", "fail"):
        return "pass", f"none, since {resources.silence}. The check decided alone."
    review = f"{said}: {answer.get('reason') or 'no reason given'!s:.500}"
    if len(work) > _SHOWN:
        review += f" (It read only the first {_SHOWN:,} of {len(work):,} characters.)"
    return "pass" if said == "pass" else "partial", review


def _movement(dimension: Dimension, old: Value | None, new: Value | None) -> str:
    return f"{dimension.name} went from {dimension.show(old)} to {dimension.show(new)}."


def _cut(text: str, most: int) -> str:
    more = len(text) - most
    return f"{text[:most]}\n[cut: {more:,} more characters]" if more > 0 else text


def _record_claim(resources: GoalResources, status: DimensionStatus, task: Task) -> None:
    if (value := claimed_value(task.report, task.dimension)) is not None:
        resources.home.save(
            Observation(
                goal=task.goal,
                dimension=task.dimension,
                source=status.dimension.key(status.goal.target),
                side="claimed",
                value=value,
                layer=Layer.REPORT.value,
                confidence=confidence_in(Layer.REPORT, 0.3),
                evidence=f"{label(task.agent)} said so in loop {task.loop}.",
            )
        )
