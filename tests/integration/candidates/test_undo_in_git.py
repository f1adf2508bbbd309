"""Undo after the person has used git, and random sequences in which nothing of theirs is lost."""

import random
import stat
import subprocess
from contextlib import suppress

import pytest

from quarantine.errors import Conflict
from quarantine.snapshot import File
from supervisor.candidates import decide
from supervisor.candidates.applied import notice_reverts
from supervisor.candidates.verify import verify
from supervisor.errors import SupervisorError
from supervisor.store.tables.core import Candidate
from supervisor.targets.state import source_lock
from supervisor.web.widgets.undo import undo_of
from tests.support.faults import kill, sabotaged
from tests.support.fuzz import examples
from tests.support.lines import LINES, edit_line, propose_line, with_line
from tests.support.project import contents, git, make_checkout, write_files


@pytest.fixture
def calc(review):
    make_checkout(write_files(review.project, {"lib/calc.py": LINES, "lib/other.py": LINES}))
    git(review.project, "branch", "-M", "main")
    return review.project / "lib/calc.py"


def applied(review, calc, commit=True):
    review.apply(candidate := propose_line(review, calc, 5, "fixed"), commit=commit)
    return candidate


def seen(review, candidate):
    notice_reverts(review.home)
    row = review.home.get(Candidate, candidate)
    return row.state, undo_of(review.home, row)


def test_git_revert_counts_as_undone_and_another_branch_does_not(review, calc):
    git(review.project, "branch", "old")
    candidate = applied(review, calc)
    git(review.project, "switch", "old")
    assert seen(review, candidate)[0] == "applied"
    with pytest.raises(Conflict, match="applied on the branch main, and git is now on old"):
        decide.undo(review.home, candidate)
    git(review.project, "switch", "main")
    git(review.project, "revert", "--no-edit", "HEAD")
    state, undo = seen(review, candidate)
    assert (state, undo.command) == ("undone", None)


@pytest.mark.parametrize("amend", [("--no-edit", "--date=2001-01-01T00:00"), ("-m", "Mine now")])
def test_an_amended_commit_is_reverted(review, calc, amend):
    candidate = applied(review, calc)
    git(review.project, "commit", "--amend", *amend)
    amended = git(review.project, "rev-parse", "HEAD").strip()
    decide.undo(review.home, candidate)
    assert (
        git(review.project, "diff", "HEAD~2", "HEAD") == git(review.project, "status", "-s") == ""
    )
    assert (amended in git(review.project, "log", "-1", "--format=%B")) == ("-m" not in amend)


@pytest.mark.parametrize("how", ["chmod", "by hand"])
def test_where_undo_makes_no_commit_it_gives_a_command_that_does(review, calc, how):
    review.apply(
        candidate := review.propose({"lib/other.py": None, "lib/calc.py": File(b"new\n")}),
        commit=how == "chmod",
    )
    if how == "chmod":
        calc.chmod(0o755)
        assert "uncommitted changes" in seen(review, candidate)[1].committer.obstacle
    else:
        git(review.project, "commit", "-am", "Mine")
    decide.undo(review.home, candidate)
    subprocess.run(seen(review, candidate)[1].command, shell=True, check=True)
    assert git(review.project, "show", "HEAD:lib/other.py", "HEAD:lib/calc.py") == LINES * 2
    assert (git(review.project, "status", "-s"), seen(review, candidate)[1].command) == ("", None)


def test_an_uncommitted_apply_leaves_nothing_to_commit(review, calc):
    edit_line(calc, 17, "mine")
    decide.undo(review.home, candidate := applied(review, calc, commit=False))
    assert seen(review, candidate)[1].command is None


class Walk:
    """Random steps. It keeps what each file must hold without reading it, or merging anything."""

    def __init__(self, review, seed):
        self.review, self.random, self.count = review, random.Random(seed), 0
        self.files = [review.project / "lib/calc.py", review.project / "lib/other.py"]
        self.text = dict.fromkeys(self.files, LINES)
        self.mode = {file: file.stat().st_mode & 0o777 for file in self.files}
        self.rest, self.waiting, self.applied, self.undone = self.others(), [], {}, 0

    def others(self):
        found = contents(self.review.project).items()
        return {p: one for p, one in found if not p.startswith((".git", "lib/calc", "lib/other"))}

    def some_line(self):
        self.count += 1
        return self.random.choice(self.files), self.random.randint(1, 20), f"new {self.count}"

    def edit(self):
        file, number, new = self.some_line()
        edit_line(file, number, new)
        self.text[file] = with_line(self.text[file], number, new)

    def chmod(self):
        file = self.random.choice(self.files)
        self.mode[file] = self.random.choice([0o644, 0o755, 0o600, 0o744, 0o664])
        file.chmod(self.mode[file])

    def commit(self):
        git(self.review.project, "commit", "--allow-empty", "-am", "Mine")

    def propose(self):
        file, number, new = self.some_line()
        changed = self.version(file, with_line(self.text[file], number, new))
        old = self.text[file].splitlines()[number - 1]
        self.waiting.append(
            (self.review.propose({f"lib/{file.name}": changed}), file, number, old, new)
        )

    def apply(self):
        """Of a candidate from any time before."""
        if not self.waiting or self.random.random() < 0.6:
            self.propose()
        candidate, file, number, old, new = self.waiting.pop()
        commit, text = self.random.random() < 0.3, with_line(self.text[file], number, new)
        with suppress(Conflict, SupervisorError):  # it is out of date, or cannot be committed
            self.review.apply(candidate, commit=commit)
            self.text[file] = text
            self.applied[candidate] = file, number, old, self.around(file, number)

    def around(self, file, number):
        return self.text[file].splitlines()[max(0, number - 2) : number + 1]

    def undo(self):
        """It is refused for a later Apply of that file or an edit at that line, and only then."""
        if not self.applied:
            return
        candidate = self.random.choice(list(self.applied))
        file, number, old, around = self.applied[candidate]
        *_, last = (one for one, facts in self.applied.items() if facts[0] == file)
        if candidate != last or around != self.around(file, number):
            with pytest.raises((Conflict, SupervisorError), match=r"applied after|overlaps"):
                decide.undo(self.review.home, candidate)
            return
        try:
            decide.undo(self.review.home, candidate)
        except decide.NeedsReview as asked:
            self.random.choice([self.edit, self.chmod, self.commit, self.commit])()
            reviewed, read = asked.reversal.hash, asked.reversal.now.files[f"lib/{file.name}"]
            if read != self.version(file):
                with pytest.raises(Conflict):
                    decide.undo(self.review.home, candidate, reviewed=reviewed)
                return
            decide.undo(self.review.home, candidate, reviewed=reviewed)
        del self.applied[candidate]
        self.text[file], self.undone = with_line(self.text[file], number, old), self.undone + 1

    def version(self, file, text=None):
        return File((text or self.text[file]).encode(), bool(self.mode[file] & stat.S_IXUSR))

    def restart(self):
        """After a kill in the middle of an Apply, with a chmod before the recovery."""
        self.propose()
        candidate = self.waiting.pop()[0]
        self.review.close()
        assert sabotaged(lambda: self.review.apply(candidate), "commit", kill).killed
        self.chmod()
        self.review.restart()
        with source_lock(self.review.home, "shout"):
            pass

    def check(self):
        notice_reverts(self.review.home)
        assert {file: file.read_text() for file in self.files} == self.text
        assert {file: file.stat().st_mode & 0o777 for file in self.files} == self.mode
        assert self.others() == self.rest
        assert {self.review.home.get(Candidate, one).state for one in self.applied} <= {"applied"}


@pytest.mark.parametrize("seed", range(examples(3)))
def test_no_sequence_loses_a_byte_or_a_mode(review, calc, seed):
    walk = Walk(review, seed)
    steps = ["edit"] * 3 + ["chmod"] * 2 + ["commit", "propose", "restart"] + ["apply", "undo"] * 4
    for _ in range(50):
        getattr(walk, walk.random.choice(steps))()
        walk.check()
    assert walk.undone or walk.applied
    assert verify(review.home).damaged == []
