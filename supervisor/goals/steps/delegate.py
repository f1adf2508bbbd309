"""Hand a task to its agent. The one way to an agent leads through the gate and the person."""

import time
from collections.abc import Callable
from typing import Any

from sandbox.errors import Stopped
from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.agents.catalogue import AGENTS, label, usable_agent
from supervisor.cycles.plan import DownloadOffer
from supervisor.errors import EXPECTED, AgentError, ModelError
from supervisor.goals.ethics import rule_on
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules.trust import why_ask
from supervisor.goals.status import inbox
from supervisor.goals.status.records import end_without_work, trust_in
from supervisor.goals.status.values import DimensionStatus
from supervisor.store.home import Home
from supervisor.store.notes import notes_on, with_notes
from supervisor.store.tables.goals import Task


def delegate(
    resources: GoalResources, status: DimensionStatus, task: Task, seconds: float, tokens: int
) -> Delivery | None:
    """None if the task now waits for the person, or has ended without any agent's work."""
    home, goal = resources.home, status.goal
    kind: Callable[[Any], Agent] = usable_agent(resources.settings, task.agent)
    agent = kind(resources if task.contained else resources.settings)
    order = _order(resources, status, task, seconds, tokens)
    if not task.ethics:
        # Not the measurement's words: a spam filter's cases are no instructions.
        ruling = rule_on(resources, goal, "task", task.title, f"{task.title}\n{task.text}")
        home.update(task, ethics=f"{ruling.word}: {ruling.reason}")
    if task.ethics.startswith("reject"):
        end_without_work(home, task, "refused", f"The ethics gate said {task.ethics}")
        return None
    if not _is_allowed(resources, status, task, agent, order):
        return None
    home.update(task, state="working")
    resources.progress.doing(f"Loop {task.loop}: {label(task.agent)} is working")
    began = time.monotonic()
    try:
        delivery = agent.work(order, resources.progress)
    except (DownloadOffer, ModelError, AgentError) as error:
        if task.basis or not task.contained:
            raise
        _hand_to_person(home, status, task, error)
        return None
    except Exception as error:
        if isinstance(error, (*EXPECTED, Stopped)) or task.agent in AGENTS.built_in:
            raise
        delivery = Delivery(failure=f"the plugin crashed: {error!r:.300}")
    home.update(task, seconds=task.seconds + time.monotonic() - began, tokens=delivery.tokens)
    return delivery


def _hand_to_person(home: Home, status: DimensionStatus, task: Task, error: Exception) -> None:
    why = "there is no model" if isinstance(error, DownloadOffer) else error
    title, text = f"Over to you: {task.title}", f"No agent could write a plan: {why}"
    subject = f"handed {status.dimension.flag}"  # once, not on each rung of a stall
    inbox.ask(home, status.goal, "text", title, text, subject=subject, once=True)
    end_without_work(home, task, "handed", "It went to the person.")


def _order(
    resources: GoalResources, status: DimensionStatus, task: Task, seconds: float, tokens: int
) -> Order:
    files = resources.home.blobs.get_snapshot(task.start) if task.start else None
    editable = resources.state_of(task).target.editable if files else []
    rules = f"Change only these files: {task.scope}" if files else ""
    notes = notes_on(resources.home, str(status.goal.target)) if files else []
    wanted = with_notes(task.text, [note.reason for note in notes])
    text = "\n\n".join(filter(None, [wanted, task.advice, rules]))
    return Order(task.id, task.title, text, files, editable, seconds, tokens)


def _is_allowed(
    resources: GoalResources, status: DimensionStatus, task: Task, agent: Agent, order: Order
) -> bool:
    home, goal = resources.home, status.goal
    earlier = inbox.newest_item(home, goal, "task", task.id)
    if earlier and earlier.state == "no":
        end_without_work(
            home, task, "declined", f"The person declined it. {earlier.answer}".strip()
        )
        return False
    if earlier and earlier.state == "yes":
        home.update(earlier, state="closed")  # it allows one start; after a crash, they decide anew
        return True
    why = why_ask(
        contained=task.contained,
        irreversible=agent.irreversible,
        trust=trust_in(home, task.agent),
        confidence=status.confidence,
    )
    reasons = [why] if why else []
    if not task.ethics.startswith("pass"):
        reasons.append(f"The ethics gate said {task.ethics}")
    if not reasons:
        return True
    if earlier:
        reasons.append("It was allowed before, and may have been begun.")
    text = f"{label(task.agent)}. {' '.join(reasons)}\n\n{task.title}\n{order.text}"
    inbox.ask(home, goal, "task", agent.action(order), text, subject=task.id)
    return False
