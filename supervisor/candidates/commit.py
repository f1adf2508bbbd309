"""In a git checkout, Apply can also commit, and Undo then reverts."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from quarantine.git.checkout import Checkout, GitError, find_checkout
from quarantine.git.commit import at_head, commit, why_no_commit
from quarantine.reversal import AppliedChange, read_files
from quarantine.snapshot import Snapshot
from supervisor.candidates.applied import Apply
from supervisor.candidates.status import decisions_on
from supervisor.store.evidence import Evidence
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision


@dataclass(frozen=True)
class Committer:
    """Made before the files are written, when it can still tell the person's own edits."""

    checkout: Checkout
    paths: Sequence[str]
    obstacle: str | None

    @classmethod
    def of(cls, folder: Path, paths: Sequence[str]) -> "Committer | None":
        if not (checkout := find_checkout(folder, even_if_refused=True)):
            return None
        try:
            checkout.run("rev-parse", "--show-toplevel")
            return cls(checkout, paths, why_no_commit(checkout, paths))
        except GitError as error:
            return cls(checkout, paths, str(error))

    def commit(self, home: Home, applied: Decision, evidence: Evidence) -> None:
        candidate = home.get(Candidate, applied.candidate)
        lines = [fill(f"Coldframe's verdict is {evidence.verdict}. {evidence.reasons[0]}", 72), ""]
        lines += [f"{what}: {words}" for what, words in evidence.movements().items()]
        lines += [f"Applied anyway because: {applied.reason}"] if applied.reason else []
        lines += [
            "",
            f"Coldframe-Candidate: {candidate.id}",
            f"Archive-SHA-256: {candidate.sha256}",
        ]
        self._write(home, applied, "commit", "\n".join([self._subject(evidence), "", *lines, ""]))

    def revert(self, home: Home, undone: Decision, name: str) -> None:
        """The files are back by now, whatever git says. `name` may have been amended or rebased."""
        if self.obstacle:
            _log(home, undone, "no revert", self.obstacle)
            return
        trailer = f"--grep=^Coldframe-Candidate: {undone.candidate}$"
        found = self.checkout.run("log", "-1", "--no-show-signature", trailer, "--format=%H %s")
        if found:
            name, _, subject = found.strip().partition(" ")
            message = f'Revert "{subject}"\n\nThis reverts commit {name}.\n'
        else:
            message = f"{_reverting(undone.candidate)}\n\nIt was first committed as {name}.\n"
        self._write(home, undone, "revert", message)

    def _subject(self, evidence: Evidence) -> str:
        names = [path.rpartition("/")[2] for path in self.paths]
        where = (
            " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more files"
        )
        fixed = sum(group.count for group in evidence.changed if group.kind == "fixed")
        if evidence.verdict.needs_reason:
            return f"Change {where}"
        if measured := evidence.twin or evidence.measured:
            verb = "Raise" if measured.gauge.sign > 0 else "Lower"
            return f"{verb} the {measured.gauge.name} to {measured.gauge.show(measured.value)}"
        return f"Fix {fixed} failing case{'s' * (fixed != 1)} in {where}"

    def _write(self, home: Home, cause: Decision, action: str, message: str) -> None:
        try:
            _log(home, cause, action, commit(self.checkout, self.paths, message))
        except (GitError, OSError) as error:
            _log(home, cause, f"no {action}", str(error))


def commit_of(home: Home, applied: Apply) -> str | None:
    """The name of the commit that this Apply made."""
    later = (
        one for one in decisions_on(home, applied.candidate.id) if one.id > applied.decision.id
    )
    return next((one.reason for one in later if one.action == "commit"), None)


def command_to_commit(undone: Apply) -> str | None:
    """What commits the reversal, as long as the last commit has a change that the folder lacks."""
    checkout = find_checkout(undone.folder)
    if not (checkout and checkout.succeeds("rev-parse", "--verify", "HEAD")):
        return None
    head, now = _with_lf(at_head(checkout, undone.paths)), read_files(undone.folder, undone.paths)
    change = AppliedChange(_with_lf(undone.change.before), _with_lf(undone.change.after))
    if not (change.is_in(head) and (paths := list(_with_lf(now).changes_from(head)))):
        return None
    git = ["git", "-C", str(undone.folder)]
    add, message = [*git, "add", "--", *paths], _reverting(undone.candidate.id)
    return f"{shlex.join(add)} && {shlex.join([*git, 'commit', '-m', message, '--', *paths])}"


def _with_lf(snapshot: Snapshot) -> Snapshot:
    """git may change line endings on checkout."""
    files = snapshot.files.items()
    return Snapshot({p: f._replace(data=f.data.replace(b"\r\n", b"\n")) for p, f in files})


def _reverting(candidate_id: str) -> str:
    return f"Revert the change of candidate {candidate_id}"


def _log(home: Home, cause: Decision, action: str, reason: str) -> None:
    home.save(
        Decision(candidate=cause.candidate, scoring=cause.scoring, action=action, reason=reason)
    )
