"""In a git checkout, Apply can also commit, and Undo then reverts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from quarantine.git.checkout import Checkout, GitError, find_checkout
from quarantine.git.commit import commit, why_no_commit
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
        """The files are back by now, whatever git says."""
        if not self.checkout.succeeds("merge-base", "--is-ancestor", name, "HEAD"):
            _log(home, undone, "no revert", "the commit is not on this branch")
        elif self.obstacle:
            _log(home, undone, "no revert", self.obstacle)
        else:
            subject = self.checkout.run(
                "log", "-1", "--no-show-signature", "--format=%s", name
            ).strip()
            self._write(
                home, undone, "revert", f'Revert "{subject}"\n\nThis reverts commit {name}.\n'
            )

    def _subject(self, evidence: Evidence) -> str:
        names = [path.rpartition("/")[2] for path in self.paths]
        where = (
            " and ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more files"
        )
        fixed = sum(group.count for group in evidence.changed if group.kind == "fixed")
        if evidence.verdict.needs_reason:
            return f"Change {where}"
        if measured := evidence.measured:
            verb = "Raise" if measured.gauge.sign > 0 else "Lower"
            return f"{verb} the {measured.gauge.name} to {measured.gauge.show(measured.value)}"
        return f"Fix {fixed} failing case{'s' * (fixed != 1)} in {where}"

    def _write(self, home: Home, cause: Decision, action: str, message: str) -> None:
        try:
            _log(home, cause, action, commit(self.checkout, self.paths, message))
        except (GitError, OSError) as error:
            _log(home, cause, f"no {action}", str(error))


def _log(home: Home, cause: Decision, action: str, reason: str) -> None:
    home.save(
        Decision(candidate=cause.candidate, scoring=cause.scoring, action=action, reason=reason)
    )
