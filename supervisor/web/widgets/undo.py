"""What a candidate's page says about Undo: what it will do, or what is left to do after it."""

from dataclasses import dataclass

from supervisor.candidates.applied import apply_of
from supervisor.candidates.commit import Committer, command_to_commit, commit_of
from supervisor.errors import EXPECTED, explain
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate


@dataclass
class Undo:
    later: str | None = None  # the candidate that must be undone first
    shared: list[str] | None = None  # the files that both changed
    obstacle: tuple[str, str] | None = None
    needs_review: bool = False
    committer: Committer | None = None  # if the Apply made a commit
    command: str | None = None  # that commits the reversal


def undo_of(home: Home, candidate: Candidate) -> Undo:
    undo = Undo()
    try:
        if candidate.state == "undone":
            undo.command = command_to_commit(apply_of(home, candidate))
        elif candidate.state == "applied":
            applied = apply_of(home, candidate)
            for later, shared in applied.later():
                return Undo(later.candidate.id, shared)
            undo.needs_review = bool((reversal := applied.reversal()) and not reversal.is_exact)
            if commit_of(home, applied):
                undo.committer = Committer.of(applied.folder, applied.paths)
    except EXPECTED as error:
        undo.obstacle = explain(error)
    return undo
