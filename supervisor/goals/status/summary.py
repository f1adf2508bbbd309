"""A goal as plain data, for `--json` and for Python."""

from dataclasses import dataclass

from supervisor.agents.catalogue import CONTAINED
from supervisor.goals.rules.gap import Value
from supervisor.goals.status import inbox, records
from supervisor.goals.status.values import dimension_statuses, outlook
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate
from supervisor.store.tables.goals import Goal, Status


@dataclass(frozen=True)
class DimensionSummary:
    name: str
    aim: str
    source: str
    applied: Value | None  # None is unknown
    staged: Value | None
    gap: float  # weighted, of the work so far
    progress: float  # of the applied source
    layer: str | None
    feasibility: str


@dataclass(frozen=True)
class Summary:
    id: str
    status: str
    loops: int
    text: str
    reason: str
    parent: str | None
    target: str | None
    agent: str
    contained: bool
    accepted: bool
    paused: bool
    archived: bool
    candidate: str | None
    gap: float  # of its worst dimension
    waiting: list[str]  # the titles of its questions in the inbox
    dimensions: list[DimensionSummary]


def summary_of(home: Home, goal: Goal) -> Summary:
    gaps = [s.gap for _, one in records.tree(home, goal) for s in dimension_statuses(home, one)]
    return Summary(
        **goal.model_dump(include={"id", "status", "text", "parent", "target", "agent"}),
        **goal.model_dump(include={"accepted", "paused", "archived", "candidate"}),
        loops=records.loops_of(home, goal),
        reason=reason_of(home, goal),
        contained=goal.agent in CONTAINED,
        gap=max(gaps, default=1),
        waiting=[item.title for item in inbox.open_items(home, goal)],
        dimensions=[
            DimensionSummary(
                name=one.dimension.name,
                aim=one.dimension.aim,
                source=one.dimension.described,
                applied=one.applied.value if one.applied else None,
                staged=one.staged.value if one.staged else None,
                gap=one.gap,
                progress=one.progress,
                layer=one.applied.layer if one.applied else None,
                feasibility=outlook(home, one).words,
            )
            for one in dimension_statuses(home, goal)
        ],
    )


def reason_of(home: Home, goal: Goal) -> str:
    """Why it has its status, or what it is doing."""
    if records.is_at_work(home, goal):
        return goal.doing or "Starting"
    if goal.archived:
        return "It is archived, and not observed. Restore it to go on."
    if goal.paused:
        return "It is paused, and not observed, so its values may be old. Resume it to see today's."
    if goal.running:
        return "Its process is gone. `coldframe run` or `coldframe serve` goes on from there."
    if goal.candidate and (state := home.get(Candidate, goal.candidate).state) != "waiting":
        return f"Its candidate was {state}. `coldframe run` or `coldframe serve` observes it again."
    is_cut_short = goal.status == Status.ACTIVE and goal.reason == records.UNDER_WAY
    return "It is ready to go on." if is_cut_short else goal.reason
