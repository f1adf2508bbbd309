"""What has become of each Apply: whether it is still in the source, and what Undo would do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import col, select

from quarantine.archive import unpack
from quarantine.errors import Conflict
from quarantine.git.checkout import find_checkout
from quarantine.journal import Journal, Plan
from quarantine.reversal import AppliedChange, Reversal, read_files
from quarantine.snapshot import Snapshot, sha256
from supervisor.candidates.status import IS_NEWEST_APPLY
from supervisor.errors import EXPECTED, SupervisorError
from supervisor.store.home import Home
from supervisor.store.log import STATE_AFTER
from supervisor.store.tables.core import Candidate, Decision, Registration
from supervisor.targets.state import folder_of, source_lock

_Other = aliased(Decision)
_LAST_MOVE = (  # the decision that put a candidate in its state
    select(col(_Other.id))
    .where(_Other.candidate == Candidate.id, col(_Other.action).in_(STATE_AFTER))
    .order_by(col(_Other.id).desc())
    .limit(1)
    .correlate(Candidate)
)
# An older Apply is looked at when Undo is pressed.
_RECENT = (
    select(_Other.id).where(_Other.action == "apply").order_by(col(_Other.id).desc()).limit(50)
)
_IS_WATCHED = col(Decision.id).in_(_RECENT) & (
    _LAST_MOVE.with_only_columns(col(_Other.action))
    .scalar_subquery()
    .in_(["apply", "apply by hand", "undo by hand"])
)
_MERGED: dict[Path, tuple[str, bool, bool]] = {}  # by journal: the files' hash, is in, is gone

_Branches = Callable[[Path, str], str | None]


def _other_branch(folder: Path, branch: str) -> str | None:
    """The one that is checked out in place of `branch`, as long as that exists."""
    checkout = find_checkout(folder) if branch else None
    if not checkout or (here := checkout.branch()) == branch:
        return None
    return here if checkout.succeeds("show-ref", "--verify", f"refs/heads/{branch}") else None


@dataclass(frozen=True)
class Apply:
    """A candidate's newest Apply."""

    home: Home
    candidate: Candidate
    decision: Decision
    target: Registration
    last_move: int  # the id of that decision

    @property
    def folder(self) -> Path:
        return Path(self.target.folder)

    @property
    def journal(self) -> Journal:
        return Journal(self.home.journals(self.candidate.target) / str(self.decision.journal))

    @cached_property
    def plan(self) -> Plan:
        return self.journal.plan

    @property
    def paths(self) -> list[str]:
        return [entry.path for entry in self.plan.entries]

    @cached_property
    def change(self) -> AppliedChange:
        return AppliedChange.of(self.journal, unpack(self.home.blobs.get(self.candidate.sha256)))

    def later(self) -> Iterator[tuple["Apply", list[str]]]:
        """The Applies after it that still stand and share files with it, newest first."""
        conditions = Candidate.target == self.candidate.target, Candidate.state == "applied"
        for other in _applies(self.home, *conditions, col(Decision.id) > self.decision.id):
            if shared := [path for path in other.paths if path in self.paths]:
                yield other, shared

    def reversal(self) -> Reversal | None:
        """None if the change is gone already. Raises with the cause if it cannot be taken out."""
        now = read_files(folder_of(self.target), self.paths)
        try:
            if not self.change.is_gone_from(now):
                return self.change.reversal(now)
        except Conflict as conflict:
            raise self.elsewhere(now) or conflict from None
        if cause := self.elsewhere(now):
            raise cause
        return None

    def elsewhere(self, now: Snapshot, other_branch: _Branches = _other_branch) -> Conflict | None:
        """Why the change only seems to be gone or edited."""
        if renamed := self.change.renamed(self.folder, now):
            moves = ", ".join(f"{old} is now {new}" for old, new in renamed.items())
            return Conflict(list(renamed), f"{moves}.", "Give it its old name, then press Undo.")
        if (here := other_branch(self.folder, branch := self.plan.branch)) is None:
            return None
        return Conflict(
            self.paths,
            f"It was applied on the branch {branch}, and git is now on {here or 'no branch'}.",
            f"Run `git switch {branch}`, then press Undo.",
        )


def apply_of(home: Home, candidate: Candidate) -> Apply:
    """Of one that is applied or undone."""
    home.get(Registration, candidate.target)  # raises if the target was removed
    for found in _applies(home, Candidate.id == candidate.id):
        return found
    raise SupervisorError(f"The log has no Apply of {candidate.id}.", "Run `coldframe verify`.")


def notice_reverts(home: Home) -> None:
    """Record each Apply that a person has taken out by hand, or has since put back."""
    watched = _applies(home, _IS_WATCHED)
    by_target = sorted(watched, key=lambda one: one.candidate.target)
    for target, applies in groupby(by_target, lambda one: one.candidate.target):
        with suppress(*EXPECTED):
            if any(_changed_by_hand(list(applies))):
                with source_lock(home, target):  # and look again, since an Undo may have held it
                    own = _applies(home, _IS_WATCHED, Candidate.target == target)
                    for one in list(_changed_by_hand(own)):
                        record_by_hand(one)


def record_by_hand(one: Apply) -> None:
    """The caller holds `source_lock`."""
    candidate = one.candidate
    action = "undo by hand" if candidate.state == "applied" else "apply by hand"
    candidate.state = STATE_AFTER[action]
    one.home.save(
        candidate, Decision(candidate=candidate.id, scoring=one.decision.scoring, action=action)
    )


def _changed_by_hand(applies: Sequence[Apply]) -> Iterator[Apply]:
    """Of one target's, newest first: those whose state the source no longer bears out."""
    newest: dict[str, Apply] = {}  # that stands, by path
    other_branch = cache(_other_branch)
    for number, one in enumerate(applies):
        stands = was_applied = one.candidate.state == "applied"
        with suppress(*EXPECTED):  # its own page names the trouble
            now = read_files(one.folder, one.paths)
            over = {path: newest.get(path, one) for path in one.paths}
            if not was_applied:  # unless a later Apply brought the same lines
                is_last = all(other.decision.id < one.last_move for other in over.values())
                stands = is_last and _merged(one, now) == (True, False)
            elif not any(_is_as_left(other, path, now) for path, other in over.items()):
                is_gone = _is_gone(one, now, applies[number + 1 :])
                stands = not is_gone or bool(one.elsewhere(now, other_branch))
            newest |= over if stands else {}
        if stands != was_applied:
            yield one


def _is_as_left(one: Apply, path: str, now: Snapshot) -> bool:
    [entry] = (entry for entry in one.plan.entries if entry.path == path)
    return _digest(now, path) == entry.after != entry.before


def _is_gone(one: Apply, now: Snapshot, earlier: Sequence[Apply]) -> bool:
    """Several Applies that changed the same lines may have been taken out together."""
    older = {(entry.path, entry.before) for other in earlier for entry in other.plan.entries}
    older |= {(entry.path, entry.before) for entry in one.plan.entries}
    is_in, is_gone = _merged(one, now)
    return not is_in and (is_gone or all((p, _digest(now, p)) in older for p in one.paths))


def _merged(one: Apply, now: Snapshot) -> tuple[bool, bool]:
    """Whether `now` has the change, and whether it has none of it. Every page asks this."""
    key = one.journal.folder
    if key not in _MERGED or _MERGED[key][0] != now.hash:
        _MERGED[key] = now.hash, one.change.is_in(now), one.change.is_gone_from(now)
    return _MERGED[key][1:]


def _digest(now: Snapshot, path: str) -> str | None:
    return sha256(now.files[path].data) if path in now.files else None


def _applies(home: Home, *conditions: Any) -> list[Apply]:
    """Each candidate's newest, newest first."""
    query = (
        select(Candidate, Decision, Registration, _LAST_MOVE.scalar_subquery())
        .select_from(Decision)
        .join(Candidate)
        .join(Registration, col(Registration.name) == Candidate.target)
        .where(col(Decision.journal).is_not(None), IS_NEWEST_APPLY)
    )
    with home.transaction() as session:
        rows = session.exec(query.where(*conditions).order_by(col(Decision.id).desc()))
        return [Apply(home, *row) for row in rows]
