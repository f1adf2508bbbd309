"""Check every stored hash, and say what depends on whatever is damaged. It changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import col, select

from quarantine.archive import unpack
from quarantine.blobs import Blobs
from quarantine.errors import QuarantineError
from quarantine.journal import Journal
from quarantine.snapshot import sha256
from supervisor.store.home import Home
from supervisor.store.log import STATE_AFTER, Seal, database_faults, digest_of
from supervisor.store.references import files_of, references
from supervisor.store.tables.core import Candidate, Decision
from supervisor.store.tables.workers import needs_supervisor

_History = list[tuple[Candidate, Decision | None, Seal | None]]


@dataclass(frozen=True)
class Damage:
    what: str
    problem: str
    affects: list[str]


@dataclass
class Verification:
    checked: Counter[str] = field(default_factory=Counter)
    damaged: list[Damage] = field(default_factory=list)
    seal: str | None = None  # the newest, which stands for the whole log


@database_faults()
def verify(home: Home) -> Verification:
    needs_supervisor(home)
    found = Verification()
    query = select(Candidate, Decision, Seal).select_from(Candidate).outerjoin(Decision)
    with home.transaction() as session:  # one query, so that a decision made meanwhile is whole
        history: _History = list(session.exec(query.outerjoin(Seal).order_by(col(Decision.id))))
    found.damaged += _database(home)
    found.damaged += _blobs(home, history, found)
    found.damaged += _journals(home, history, found)
    found.damaged += _log(history, found)
    return found


def _database(home: Home) -> Iterator[Damage]:
    if home.database.name == "sqlite":
        with home.database.connect() as connection:
            said = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()
            orphan = connection.exec_driver_sql("PRAGMA foreign_key_check").first()
        if orphan:
            said = f"a row of {orphan[0]} names a {orphan[2]} that is gone"
        if said != "ok":
            yield Damage("the database", f"is damaged: {said}", ["any record"])


def _blobs(home: Home, history: _History, found: Verification) -> Iterator[Damage]:
    needs, users = references(home).needs, defaultdict[str, set[str]](set)
    for need in needs:
        users[need.digest].add(need.by)
    snapshots = {need.digest for need in needs if need.kind == "snapshot"}
    faults = {}
    for snapshot in snapshots:
        if not _fault(home.blobs, snapshot):
            try:
                for blob in files_of(home, snapshot).values():
                    users[blob] |= users[snapshot]
            except (ValueError, TypeError, AttributeError):
                faults[snapshot] = "is not a snapshot"
    # What failed its checks was kept as it came, so only its hash can be checked.
    archives = {one.sha256 for one, _, _ in history if one.verdict != "rejected"}
    digests = sorted({*users, *home.blobs.digests()})
    found.checked.update(blobs=len(digests), snapshots=len(snapshots), archives=len(archives))
    for digest in digests:
        fault = _fault(home.blobs, digest) or faults.get(digest)
        if not fault and digest in archives:
            fault = _archive_fault(home.blobs, digest)
        # One that nothing needs may have been cleaned up a moment ago.
        if fault and (users[digest] or home.blobs.path(digest).exists()):
            yield Damage(_short(home, home.blobs.path(digest)), fault, sorted(users[digest]))


def _fault(blobs: Blobs, digest: str) -> str | None:
    try:
        is_whole = sha256(blobs.path(digest).read_bytes()) == digest
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read: {error.strerror}"
    return None if is_whole else "no longer matches its SHA-256"


def _archive_fault(blobs: Blobs, digest: str) -> str | None:
    try:
        unpack(blobs.get(digest))
    except QuarantineError as error:
        return f"is not a whole archive: {str(error).rstrip('.')}"
    return None


def _journals(home: Home, history: _History, found: Verification) -> Iterator[Damage]:
    newest = {one.id: did for one, did, _ in history if did and did.action == "apply"}
    for candidate, decision, _ in history:
        if not (decision and decision.journal):
            continue
        found.checked["journals"] += 1
        journal = Journal(home.journals(candidate.target) / decision.journal)
        is_live = candidate.state == "applied" and newest.get(candidate.id) is decision
        affects = [f"{'Undo' if is_live else 'the history'} of candidate {candidate.id}"]
        for path, fault in _journal_faults(home, journal, candidate, decision):
            yield Damage(_short(home, path), fault, affects)


def _journal_faults(
    home: Home, journal: Journal, candidate: Candidate, decision: Decision
) -> Iterator[tuple[Path, str]]:
    plan = journal.folder / "plan.json"
    try:
        entries = journal.plan.entries
    except (QuarantineError, OSError):
        yield plan, "cannot be read" if plan.exists() else "is missing"
        return
    for entry in entries:
        if entry.before and (fault := _fault(journal.backup, entry.before)):
            yield journal.backup.path(entry.before), f"(the backup of {entry.path}) {fault}"
    if not _archive_fault(home.blobs, candidate.sha256):
        manifest = unpack(home.blobs.get(candidate.sha256)).manifest
        way = 1 if decision.action == "apply" else -1
        paths = *manifest.files, *manifest.deletions
        wanted = {p: (manifest.replaces.get(p), manifest.files.get(p))[::way] for p in paths}
        found = {entry.path: (entry.before, entry.after) for entry in entries}
        # An Undo that kept later edits wrote versions that no archive has.
        if not (found.keys() <= wanted.keys() if journal.plan.reviewed else found == wanted):
            yield plan, "does not agree with the archive's manifest"


def _log(history: _History, found: Verification) -> Iterator[Damage]:
    states = {candidate.id: (candidate.state, "waiting") for candidate, _, _ in history}
    for candidate, decision, seal in history:
        if not decision:
            continue
        found.checked["decisions"] += 1
        what, affects = f"entry {decision.id} of the log", [f"candidate {candidate.id}"]
        if not seal:
            yield Damage(what, "has no seal", affects)
        elif digest_of(found.seal or "", decision, seal) != seal.digest:
            yield Damage(what, "was changed, or an entry before it was removed", affects)
        elif (seal.target, seal.sha256) != (candidate.target, candidate.sha256):
            yield Damage(what, "was about another archive than the candidate now has", affects)
        found.seal = seal.digest if seal else found.seal
        if state := STATE_AFTER.get(decision.action):
            states[candidate.id] = candidate.state, state
    for name, (state, logged) in states.items():
        if state != logged:
            yield Damage("the log", f"leaves as {logged} what is {state}", [f"candidate {name}"])


def _short(home: Home, path: Path) -> str:
    return str(path).removeprefix(f"{home.folder}/")
