"""A target's family tree: versions of its source, their cycles, attempts and candidates."""

from collections.abc import Collection
from dataclasses import dataclass, field

from sqlmodel import col, select

from supervisor.cycles.plan import attempts_of
from supervisor.cycles.search import tokens_of
from supervisor.cycles.versions import NAME_LENGTH, can_start_from
from supervisor.store.evidence import Counts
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
    tokens: int = 0  # of its attempts, their scoring included
    scored: Scored | None = None  # its candidate

    @property
    def figure(self) -> Figure | None:
        counts = self.scored and self.scored.evidence.own_score
        return Figure.of(counts) if counts else None


@dataclass
class Version:
    hash: str
    applied: Candidate | None  # the one that made it, if that was ever applied
    figure: Figure | None
    branches: list[Branch] = field(default_factory=list)
    candidate: Candidate | None = None  # the one that made it; None if the person did
    parent: "Version | None" = None
    tokens: int = 0  # that a hidden case takes of the scoring model

    @property
    def name(self) -> str:
        """As `--from` takes it."""
        return self.candidate.id if self.candidate else self.hash[:NAME_LENGTH]


def family_tree(
    home: Home, scored: list[Scored], runs: list[CycleRow], current: str | None
) -> list[Version]:
    """Oldest first, with the newest few branches. `current` is the hash of today's source.

    A candidate is a version once it is applied, or a cycle has started from it.
    """
    starts = {cycle.start for cycle in runs if not cycle.goal}
    counts, makers = {one.scoring.base: one.evidence.own_base for one in scored}, {}
    for one in scored:
        snapshot, own = one.evidence.snapshot, one.evidence.own_score
        is_new_start = snapshot in starts and snapshot not in counts
        if snapshot and own and (_was_applied(one.candidate) or is_new_start):
            makers[snapshot], counts[snapshot] = one.candidate, own
    made = {candidate.id: snapshot for snapshot, candidate in makers.items()}
    versions: dict[str, Version] = {}

    def version(digest: str, parent: Version | None = None) -> Version:
        if digest not in versions:
            versions[digest] = _version(digest, makers.get(digest), counts.get(digest), parent)
        return versions[digest]

    branches = sorted(_branches(home, scored, runs, counts), key=lambda branch: branch.created)
    for branch in branches[-_MOST_BRANCHES:]:
        (host := version(branch.base)).branches.append(branch)
        if branch.scored and branch.scored.candidate.id in made:
            version(made[branch.scored.candidate.id], host)
    if versions and current:
        version(current)
    return list(versions.values())


def starts_of(versions: list[Version], current: str | None) -> dict[str, str]:
    """What else a cycle could start from: words by name, the newest first."""
    found: dict[str, Figure | None] = {}
    for version in versions:
        is_open = not version.candidate or can_start_from(version.candidate)
        if version.figure and version.hash != current and is_open:
            found[version.name] = version.figure
        for branch in version.branches:
            one = branch.scored
            if one and one.evidence.snapshot != current and can_start_from(one.candidate):
                found[one.candidate.id] = branch.figure
    return {name: f"{name}: {one.words}" for name, one in reversed(found.items()) if one}


def _was_applied(candidate: Candidate) -> bool:
    return candidate.state in ("applied", "undone")


def _version(
    digest: str, maker: Candidate | None, counts: Counts | None, parent: Version | None
) -> Version:
    return Version(
        digest,
        maker if maker and _was_applied(maker) else None,
        Figure.of(counts) if counts else None,
        candidate=maker,
        parent=parent,
        tokens=round(counts.hidden_tokens / (counts.hidden.total or 1)) if counts else 0,
    )


def _branches(
    home: Home, scored: list[Scored], runs: list[CycleRow], known: Collection[str]
) -> list[Branch]:
    newest = {one.candidate.id: one for one in scored}.values()
    shipped = {one.candidate.run: one for one in newest}
    bases = {cycle.id: cycle.start for cycle in runs if cycle.start and cycle.start in known}
    # A goal's task starts from staged work, and belongs to the source that this was staged on.
    tasks = home.all(
        select(Task).where(col(Task.id).in_([cycle.id for cycle in runs if cycle.goal]))
    )
    bases |= {task.id: task.basis["base"] for task in tasks if task.basis}
    branches = [
        Branch(one.candidate.created, one.scoring.base, None, Node(candidate=one.candidate), 0, one)
        for one in newest
        if not one.candidate.run
    ]
    for cycle in runs:
        attempts, own = attempts_of(home, cycle.id), shipped.get(cycle.id)
        root = family(attempts, own.candidate if own else None)
        base = bases.get(cycle.id, cycle.base)
        branches.append(Branch(cycle.created, base, cycle, root, tokens_of(attempts), own))
    return branches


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
