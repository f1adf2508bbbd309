"""A target's family tree: versions of its source, their cycles, attempts and candidates."""

from dataclasses import dataclass, field

from sqlmodel import col, select

from supervisor.cycles.plan import attempts_of
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, Candidate, CycleRow
from supervisor.store.tables.goals import Task
from supervisor.web.widgets.history import Figure, Scored

_DEEPEST = 8  # later generations stand side by side
_MOST_BRANCHES = 8


@dataclass
class Node:
    attempt: Attempt | None = None  # None is the start of the cycle
    children: list["Node"] = field(default_factory=list)
    candidate: Candidate | None = None

    @property
    def leads_on(self) -> bool:
        return bool(self.children or self.candidate)


@dataclass(frozen=True)
class Branch:
    """A cycle, or a candidate that came from elsewhere."""

    created: float
    base: str
    cycle: CycleRow | None
    root: Node


@dataclass
class Version:
    hash: str
    applied: Candidate | None  # the one that made it; None if the person did
    figure: Figure | None
    branches: list[Branch] = field(default_factory=list)


def lineage_of(
    home: Home, scored: list[Scored], runs: list[CycleRow], current: str | None
) -> list[Version]:
    """Oldest first, with the newest few branches. `current` is the hash of today's source."""
    branches = sorted(_branches(home, scored, runs), key=lambda branch: branch.created)
    figures = {one.scoring.base: Figure.of(one.evidence.own_base) for one in scored}
    makers = {}
    for one in scored:
        snapshot, counts = one.evidence.snapshot, one.evidence.own_score
        if snapshot and counts and one.candidate.state in ("applied", "undone"):
            makers[snapshot], figures[snapshot] = one.candidate, Figure.of(counts)
    made = {candidate.id: snapshot for snapshot, candidate in makers.items()}
    by_cycle = {one.candidate.run: one.candidate for one in scored}
    versions: dict[str, Version] = {}

    def version(digest: str) -> Version:
        return versions.setdefault(digest, Version(digest, makers.get(digest), figures.get(digest)))

    for branch in branches[-_MOST_BRANCHES:]:
        version(branch.base).branches.append(branch)
        candidate = by_cycle.get(branch.cycle.id) if branch.cycle else branch.root.candidate
        if candidate and candidate.id in made:
            version(made[candidate.id])
    if versions and current:
        version(current)
    return list(versions.values())


def _branches(home: Home, scored: list[Scored], runs: list[CycleRow]) -> list[Branch]:
    newest = {one.candidate.id: one for one in scored}.values()
    shipped = {one.candidate.run: one.candidate for one in newest}
    # A goal's task starts from staged work, and belongs to the source that this was staged on.
    tasks = home.all(
        select(Task).where(col(Task.id).in_([cycle.id for cycle in runs if cycle.goal]))
    )
    bases = {task.id: task.basis["base"] for task in tasks if task.basis}
    cycles = [
        Branch(
            cycle.created,
            bases.get(cycle.id, cycle.base),
            cycle,
            family(attempts_of(home, cycle.id), shipped.get(cycle.id)),
        )
        for cycle in runs
    ]
    others = [
        Branch(one.candidate.created, one.scoring.base, None, Node(candidate=one.candidate))
        for one in newest
        if not one.candidate.run
    ]
    return cycles + others


def family(attempts: list[Attempt], candidate: Candidate | None) -> Node:
    """Each attempt stands under the earliest one that gave the snapshot it began with."""
    root = Node()
    hosts: dict[str, tuple[Node, int]] = {}
    for attempt in attempts:
        is_picked = candidate and candidate.attempt == attempt.number
        node = Node(attempt, candidate=candidate if is_picked else None)
        host, depth = hosts.setdefault(attempt.parent, (root, 0))
        host.children.append(node)
        hosts.setdefault(attempt.snapshot, (node, depth + 1) if depth < _DEEPEST else (host, depth))
    return root
