"""Have a model turn a goal's words into dimensions, or into smaller goals."""

import re
from datetime import date

from sqlmodel import select

from corpus.target import CONFIG
from quarantine.paths import is_private, matches
from supervisor.errors import SupervisorError
from supervisor.goals.define.bind import Place
from supervisor.goals.define.spec import DimensionSpec, GoalSpec, checked
from supervisor.goals.resources import GoalResources
from supervisor.roles.proposer import PROPOSER, SPLIT
from supervisor.roles.role import Material
from supervisor.store.tables.goals import DataSource
from supervisor.targets.state import read_config

_OF_A_PROJECT = (
    "score (the share of the project's tests or cases that pass, 0 to 1)",
    "coverage (the percentage of source lines that its tests run, 0 to 100)",
    "time (the seconds that its benchmark takes)",
    "size (the bytes of its source)",
)
_FILES_LISTED = 60


def propose(
    resources: GoalResources, spec: GoalSpec, place: Place, *, may_split: bool, fault: str = ""
) -> GoalSpec:
    """The spec with dimensions or subgoals. `fault` is what was wrong with the last proposal.

    Raises SupervisorError if there is no usable answer.
    """
    project = place.project
    names = [*(_OF_A_PROJECT if project else ()), *resources.home.all(select(DataSource.name))]
    context = "There is no project, so no command or review can be used."
    if project:
        hidden = read_config(project)[1].score.hidden if (project / CONFIG).exists() else []
        found = sorted(path.name for path in project.iterdir())
        files = [name for name in found if not (is_private(name) or matches(name, hidden))]
        context = f"The project {project.name} has: {', '.join(files[:_FILES_LISTED])}"
    context += fault and f"\n\nYour last answer could not be used: {fault}"
    material: Material = {
        "task": {"today": date.today(), "text": spec.text, "split": SPLIT if may_split else ""},
        "source": {"context": context, "names": "; ".join(names) or "none"},
    }
    resources.progress.doing("Asking the model how to measure it")
    answer = resources.answer(PROPOSER, material) or {}
    fields = {"text": spec.text, "deadline": spec.deadline or answer.get("deadline")}
    if dimensions := answer.get("dimensions"):
        fields["dimensions"] = dimensions
    elif may_split and isinstance(texts := answer.get("subgoals"), list) and texts:
        fields["subgoals"] = [text if isinstance(text, dict) else {"text": text} for text in texts]
    else:
        why = "the model proposed none" if answer else resources.silence
        remedy = "Give one, such as --dim score:min:0.9; docs/reference/goals.md lists the sources."
        raise SupervisorError(f"“{spec.text:.100}” has no dimension, and {why}.", remedy)
    proposed = checked(GoalSpec, fields, "The model's proposal")
    subgoals = [GoalSpec(text=one.text) for one in proposed.subgoals]  # a model chooses no agent
    changes = {
        "dimensions": proposed.dimensions,
        "subgoals": subgoals,
        "deadline": proposed.deadline,
    }
    return spec.model_copy(update=changes)


def read_plainly(text: str) -> list[DimensionSpec]:
    """The two commonest goals need no model."""
    share = re.search(r"(?i)\bcoverage\b.*?\b(?:to|of|least|above|over) (\d+(?:\.\d+)?) ?%", text)
    share = share or re.search(r"(?i)(\d+(?:\.\d+)?) ?% (?:\w+ )?coverage\b", text)
    if share:
        return [DimensionSpec(name="coverage", min=float(share[1]))]
    if re.search(r"(?i)\b(all|every|the) (the )?(tests?|cases?) pass", text):
        return [DimensionSpec(name="score", min=1)]
    return []
