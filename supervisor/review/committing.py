"""In a git checkout, Apply can also commit, and Undo then reverts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from quarantine.commit import commit, why_no_commit
from quarantine.git import Checkout, GitError, find_checkout
from supervisor.store.evidence import Evidence
from supervisor.store.home import Home
from supervisor.store.tables import Candidate, Decision


@dataclass(frozen=True)
class Committer:
    """Made before the files are written, when it can still tell the person's own edits."""

    checkout: Checkout
    paths: Sequence[str]
    obstacle: str | None

    @classmethod
    def of(cls, folder: Path, paths: Sequence[str]) -> "Committer | None":
        if not (checkout := find_checkout(folder)):
            return None
        try:
            return cls(checkout, paths, why_no_commit(checkout, paths))
        except GitError as error:
            return cls(checkout, paths, str(error))

    def commit(self, home: Home, applied: Decision, evidence: Evidence) -> None:
        candidate = home.get(Candidate, applied.candidate)
        lines = [f"{evidence.verdict.capitalize()}: {' '.join(evidence.reasons)}", ""]
        lines += [f"{what}: {words}" for what, words in evidence.movements().items()]
        lines += [f"Applied anyway because: {applied.reason}"] if applied.reason else []
        lines += [
            "",
            f"Coldframe-Candidate: {candidate.id}",
            f"Archive-SHA-256: {candidate.sha256}",
        ]
        self._write(home, applied, "commit", "\n".join([_subject(candidate), "", *lines, ""]))

    def revert(self, home: Home, undone: Decision, name: str) -> None:
        """The files are back by now, whatever git says."""
        subject = _subject(home.get(Candidate, undone.candidate))
        if not self.checkout.succeeds("merge-base", "--is-ancestor", name, "HEAD"):
            _log(home, undone, "no revert", "the commit is not on this branch")
        elif self.obstacle:
            _log(home, undone, "no revert", self.obstacle)
        else:
            self._write(
                home, undone, "revert", f'Revert "{subject}"\n\nThis reverts commit {name}.\n'
            )

    def _write(self, home: Home, cause: Decision, action: str, message: str) -> None:
        try:
            _log(home, cause, action, commit(self.checkout, self.paths, message))
        except GitError as error:
            _log(home, cause, f"no {action}", str(error))


def _subject(candidate: Candidate) -> str:
    return f"Apply candidate {candidate.id} to {candidate.target}"


def _log(home: Home, cause: Decision, action: str, reason: str) -> None:
    home.save(
        Decision(candidate=cause.candidate, scoring=cause.scoring, action=action, reason=reason)
    )
