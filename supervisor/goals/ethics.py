"""The ethics gate: the fixed rules, then a model. Every ruling is logged."""

from typing import Any, get_args

from supervisor.agents.catalogue import CONTAINED, label
from supervisor.errors import FieldError
from supervisor.goals.resources import GoalResources
from supervisor.goals.rules.ethics import Ruling, Word, by_fixed_rules, combine
from supervisor.goals.status import inbox
from supervisor.roles.ethics import ETHICS
from supervisor.store.home import Home
from supervisor.store.tables.goals import Goal, GoalEvent


def rule_on(resources: GoalResources, goal: Goal, what: str, title: str, text: str) -> Ruling:
    """`what` is goal or task."""
    ruling = by_fixed_rules(text, goal.cleared)
    if ruling.word != "reject":
        resources.progress.doing(f"Taking the {what} through the ethics gate")
        answer = resources.answer(ETHICS, {"task": {"what": what, "text": text}}) or {}
        ruling = combine(ruling, _ruling_in(answer), contained=goal.agent in CONTAINED)
    line = f"{ruling.word}, for the {what} “{title:.200}”. {ruling.reason}"
    resources.home.save(GoalEvent(goal=goal.id, kind="ethics", text=line))
    return ruling


def admit(resources: GoalResources, goal: Goal, text: str) -> Ruling:
    """On a goal's own words. Raises SupervisorError if they are rejected."""
    ruling = rule_on(resources, goal, "goal", text, text)
    if ruling.word == "reject":
        remedy = "If you meant something else, say that in other words."
        raise FieldError("text", f"The ethics gate rejects this goal. {ruling.reason}", remedy)
    return ruling


def raise_flag(home: Home, goal: Goal, ruling: Ruling) -> None:
    text = f"{ruling.reason}\n\nIts agent is {label(goal.agent)}."
    inbox.ask(home, goal, "flag", "The ethics gate flagged this goal", text, subject=ruling.topic)


def _ruling_in(answer: dict[str, Any]) -> Ruling | None:
    for word in get_args(Word):
        if str(answer.get("verdict")).lower() == word:
            return Ruling(word, f"The model: {answer.get('reason') or word!s:.300}")
    return None
