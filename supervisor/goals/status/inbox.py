"""All that waits for the person."""

from collections.abc import Sized

from sqlalchemy import update
from sqlmodel import col, func, select

from supervisor.goals.status.records import lineage, tasks_of
from supervisor.store.cycle_status import CycleStatus, cycle_status, running_rows
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, Candidate, CycleRow, Registration
from supervisor.store.tables.goals import Goal, InboxItem

AWAITS_REVIEW = (col(Candidate.state) == "waiting") & (
    select(Registration.name).where(Registration.name == Candidate.target).exists()
)
"""A candidate of a removed target waits again when that is added back."""

_PAUSED_LOOKED_AT = 10  # the newest, since every page asks


def open_items(home: Home, goal: Goal | None = None, *kinds: str) -> list[InboxItem]:
    """Oldest first. By default they are of any goal and of any kind."""
    query = select(InboxItem).where(InboxItem.state == "open").order_by(col(InboxItem.id))
    query = query.where(col(InboxItem.kind).in_(kinds)) if kinds else query
    return home.all(query.where(InboxItem.goal == goal.id) if goal else query)


def waiting_candidates(home: Home, most: int = 50) -> list[Candidate]:
    query = select(Candidate).where(AWAITS_REVIEW)
    return home.all(query.order_by(col(Candidate.created).desc()).limit(most))


def waiting_verdicts(home: Home) -> list[str]:
    """Each waiting candidate in a few words."""
    if not (waiting := waiting_candidates(home)):
        return []
    from supervisor.candidates.status import out_of_date  # slow to import

    stale = out_of_date(home, waiting)
    return [
        f"{c.id} for {c.target}: {c.verdict}{', out of date' * (c.id in stale)}" for c in waiting
    ]


def kept_gains(home: Home) -> list[tuple[CycleStatus, str]]:
    """Each cycle at rest that Stop might make a candidate of, and a sentence on what it holds."""
    paused = select(CycleRow.id).where(CycleRow.status == "paused")
    newest = paused.order_by(col(CycleRow.created).desc()).limit(_PAUSED_LOOKED_AT)
    has_attempts = select(Attempt.run).where(Attempt.run == CycleRow.id).exists()
    query = select(CycleRow).where(col(CycleRow.id).in_(newest), has_attempts)
    found = [*running_rows(home), *(cycle_status(home, cycle) for cycle in home.all(query))]
    if not (resting := [one for one in found if one.can_resume and not one.cycle.goal]):
        return []
    resting.sort(key=lambda status: -status.cycle.created)
    from supervisor.cycles.recovery.unfinished import gain_in  # slow to import

    return [(status, words) for status in resting if (words := gain_in(home, status.cycle))]


def waiting_cycles(home: Home) -> list[str]:
    return [
        f"{status.cycle.id} on {status.cycle.target}: {status.word}. {words}"
        for status, words in kept_gains(home)
    ]


def count_waiting(home: Home, kept: Sized | None = None) -> int:
    """A caller that has the `kept_gains` already passes them."""
    # Target by target, so that an index alone can count them.
    own = Candidate.target == Registration.name, Candidate.state == "waiting"
    counts = select(select(func.count()).where(*own).scalar_subquery()).select_from(Registration)
    [items] = home.all(select(func.count()).where(InboxItem.state == "open"))
    return sum(home.all(counts)) + items + len(kept_gains(home) if kept is None else kept)


def newest_item(home: Home, goal: Goal, kind: str, subject: str = "") -> InboxItem | None:
    query = select(InboxItem).where(
        InboxItem.goal == goal.id, InboxItem.kind == kind, InboxItem.subject == subject
    )
    return home.first(query.order_by(col(InboxItem.id).desc()))


def ask(
    home: Home,
    goal: Goal,
    kind: str,
    title: str,
    text: str = "",
    *,
    subject: str = "",
    once: bool = False,
) -> None:
    """Nothing is asked while the same question is open, or with `once` ever again."""
    earlier = newest_item(home, goal, kind, subject)
    if not earlier or not (once or earlier.state == "open"):
        title, text = storable(title), storable(text)
        home.save(InboxItem(goal=goal.id, kind=kind, subject=subject, title=title, text=text))


def withdraw(home: Home, goal: Goal, *kinds: str, subject: str | None = None) -> None:
    """Take back the goal's questions of these kinds, and answers to them that are not used yet."""
    query = update(InboxItem).where(col(InboxItem.goal) == goal.id, col(InboxItem.kind).in_(kinds))
    if subject is not None:
        query = query.where(col(InboxItem.subject) == subject)
    with home.transaction() as session:
        session.exec(query.where(col(InboxItem.state) != "closed").values(state="closed"))


def withdraw_tasks(home: Home, goal: Goal, dimension: str, but: str = "") -> None:
    """Take back the texts that its tasks left for the person. The goal's page keeps them."""
    if not (texts := open_items(home, goal, "text")):
        return
    ids = {task.id for task in tasks_of(home, goal) if task.dimension == dimension} - {but}
    for item in texts:
        if item.subject in ids or item.subject.startswith(f"handed {dimension}:"):
            home.update(item, state="closed")


def raise_flags_again(home: Home, goal: Goal) -> None:
    """Those that were never lifted, of a goal that comes back from the archive."""
    flags = select(InboxItem).where(InboxItem.goal == goal.id, InboxItem.kind == "flag")
    for flag in home.all(flags.where(InboxItem.state == "no")):
        home.update(flag, state="open")


def is_flagged(home: Home, goal: Goal) -> bool:
    """Whether the ethics gate holds it, or a goal above it."""
    ids = [one.id for one in lineage(home, goal)]
    query = select(InboxItem).where(
        col(InboxItem.goal).in_(ids), InboxItem.kind == "flag", InboxItem.state != "yes"
    )
    return home.first(query) is not None
