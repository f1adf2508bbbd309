"""The ethics gate: the fixed rules, then a model. Every ruling is logged."""

from supervisor.goals import prompts
from supervisor.goals.agents.catalogue import CONTAINED
from supervisor.goals.rules.ethics import Ruling, by_fixed_rules, combine
from supervisor.goals.workshop import Workshop
from supervisor.store.goal_tables import Goal, Note


def rule_on(shop: Workshop, goal: Goal, what: str, title: str, text: str) -> Ruling:
    """`what` is goal or task."""
    ruling = by_fixed_rules(text, goal.cleared)
    if ruling.word != "reject":
        shop.progress.doing(f"Taking the {what} through the ethics gate")
        answer = shop.ask(prompts.ETHICS.format(what=what, text=text)) or {}
        said = None
        for word in ("pass", "flag", "reject"):
            if str(answer.get("verdict")).lower() == word:
                said = Ruling(word, f"The model: {answer.get('reason') or word!s:.300}")
        ruling = combine(ruling, said, contained=goal.agent in CONTAINED)
    line = f"{ruling.word}, for the {what} “{title:.200}”. {ruling.reason}"
    shop.home.save(Note(goal=goal.id, kind="ethics", text=line))
    return ruling
