"""Promise 6, with the database: a fault or an edit at every step of Apply, Undo and recovery."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import pytest
from sqlalchemy import event

from quarantine.errors import InDoubt
from quarantine.snapshot import File
from supervisor.candidates import decide
from supervisor.errors import EXPECTED, SupervisorError
from supervisor.targets.registry import add_derived_target
from supervisor.targets.state import current_state, source_lock
from tests.support import faults
from tests.support.faults import sabotaged
from tests.support.project import CONFIG, contents
from tests.support.review import CHANGES, Review

FAULTS = [faults.kill, faults.one_failure, faults.full_disk, faults.lost_database]
FAULTS += [faults.short_write, faults.torn_write]
STATES = {"apply": ("waiting", "applied"), "undo": ("applied", "undone")}


class Trial(Review):
    """A review just before an Apply or an Undo, which knows how that leaves the source."""

    def __init__(self, folder, action):
        super().__init__(folder)
        if action == "undo":
            self.apply()
        self.action, self.act, self.earlier = action, getattr(self, action), len(self.history())
        self.before, self.reset = contents(self.project), self.saved(folder / "saved")
        self.act()  # which also spares each child the first use of all the code
        self.after = contents(self.project)
        self.reset()

    def recover(self):
        with source_lock(self.home, "shout"):
            pass

    def each_step(self, action, fault, reset=None, starts=None):
        for self.step in count():
            (reset or self.reset)()
            if not (outcome := sabotaged(action, self.step, fault, starts)).reached:
                assert self.step > 1
                return
            assert not outcome.error or issubclass(outcome.error[0], EXPECTED), outcome
            yield outcome

    def each_edit(self, action, path, reset=None):
        starts = "os.rename", "os.link", "os.remove", "os.rmdir", "commit"  # where files move
        file = self.project / path
        return self.each_step(action, lambda _, first: first and edit(file), reset, starts)

    def is_done(self):
        """By the log, which the candidate's state must agree with."""
        actions = [one.action for one in self.history()[self.earlier :] if one.action != "conflict"]
        assert actions in ([], [self.action])
        assert self.state() == STATES[self.action][len(actions)]
        return bool(actions)

    def check_whole(self):
        self.recover()
        done = self.is_done()
        assert contents(self.project) == (self.after if done else self.before), self.step
        journals = self.home.journals("shout")
        assert {path.name for path in journals.glob("*")} == {d.journal for d in self.history()}
        assert not [*journals.rglob("pending"), *journals.rglob("*.draft")]
        return done

    def check_edit(self, path, said):
        """The edit is in plain sight, and is named if it is not simply in its file."""
        with suppress(SupervisorError):
            self.recover()
        self.recover()
        now, expected = contents(self.project), self.after if self.is_done() else self.before
        [holder] = [name for name, (data, _) in now.items() if b"mine" in (data or b"")]
        logged = " ".join(one.reason for one in self.history())
        assert holder == path or holder in logged, self.step
        assert self.is_done() or path in said + logged or holder in logged, self.step
        for name in {*now, *expected} - {holder, path}:
            assert now.get(name) == expected.get(name) or path.startswith(f"{name}/"), self.step


@pytest.fixture(params=STATES)
def trial(tmp_path, request, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    with closing(Trial(tmp_path, request.param)) as made:
        event.listen(
            made.home.database, "connect", lambda c, _: c.execute("PRAGMA synchronous=OFF")
        )
        yield made


def edit(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as stream:
        stream.write("mine")


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_after_a_fault_at_any_step_the_source_is_as_the_log_says(trial, fault):
    ends = set()
    for outcome in trial.each_step(trial.act, fault):
        found = contents(trial.project)
        ends.add(done := trial.check_whole())
        if outcome.error and outcome.error[0] is not InDoubt:  # the person was told: not done
            assert (done, found) == (False, trial.before), trial.step
        elif not outcome.error and not outcome.killed:
            assert done
        elif fault is faults.full_disk:  # no file waits for space to be freed
            assert found == trial.before, trial.step
    assert ends == {True, False}


@pytest.mark.parametrize("fault", [faults.kill, faults.full_disk])
@pytest.mark.parametrize("crash", ["os.link", "commit", "committed"])
def test_and_so_it_is_after_a_fault_at_any_step_of_the_recovery(trial, tmp_path, crash, fault):
    assert sabotaged(trial.act, crash, faults.kill).killed
    for _ in trial.each_step(trial.recover, fault, trial.saved(tmp_path / "crashed")):
        assert trial.check_whole() == (crash == "committed")


@pytest.mark.parametrize("path", CHANGES)
def test_an_edit_at_any_step_is_kept(trial, path):
    for outcome in trial.each_edit(trial.act, path):
        trial.check_edit(path, str(outcome.error))


@pytest.mark.parametrize("path", CHANGES)
def test_so_is_an_edit_at_any_step_of_the_recovery(trial, tmp_path, path):
    sabotaged(trial.act, "commit", faults.kill)
    for _ in trial.each_edit(trial.recover, path, trial.saved(tmp_path / "crashed")):
        trial.check_edit(path, said=path)  # it may have come after the file was put back


def test_an_edit_after_a_crash_is_logged_once_however_the_recovery_ends(trial, tmp_path):
    sabotaged(trial.act, "commit", faults.kill)
    edit(trial.project / "shout.py")
    for _ in trial.each_step(trial.recover, faults.kill, trial.saved(tmp_path / "crashed")):
        trial.check_edit("shout.py", said="")
        assert [one.action for one in trial.history()].count("conflict") == 1


def test_what_an_editor_writes_to_a_file_that_has_stepped_aside_is_kept_and_logged(review):
    review.close()
    with (review.project / "shout.py").open("ab", buffering=0) as editor:
        sabotaged(review.apply, "commit", lambda _, first: first and editor.write(b"mine"))
    [kept] = review.project.glob("shout.py.your-edit-*")
    assert (review.state(), kept.read_bytes()[-4:]) == ("applied", b"mine")
    assert kept.name in review.history()[-1].reason
    review.undo()
    assert kept.exists()


def test_a_crash_is_settled_before_another_target_reads_the_same_files(review):
    twin = add_derived_target(review.home, review.project, CONFIG.replace('"shout"', '"twin"'))
    before = current_state(review.home, twin).base
    review.close()
    sabotaged(review.apply, "commit", faults.kill)
    assert current_state(review.home, twin).base == before


def race(review, *actions):
    """Each action in a process of its own, all at once. Returns how many succeeded."""
    review.close()
    (start, go), children = os.pipe(), []
    for action in actions:
        if not (pid := os.fork()):
            code = 2
            try:
                os.read(start, 1)
                action()
                code = 0
            except EXPECTED:
                code = 1
            finally:
                os._exit(code)
        children.append(pid)
    os.write(go, bytes(len(actions)))
    codes = [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in children]
    os.close(start), os.close(go)
    assert set(codes) <= {0, 1}
    return codes.count(0)


def test_of_several_processes_that_decide_the_same_one_does(trial):
    assert race(trial, *[trial.act] * 4) == 1
    trial.step = None
    assert trial.check_whole()


def test_apply_and_reject_in_two_processes_end_as_one_of_them(review):
    before = contents(review.project)
    assert (
        race(
            review,
            review.apply,
            lambda: decide.reject(review.home, review.candidate),
        )
        == 1
    )
    assert len(review.history()) == 1
    assert (contents(review.project) == before) == (review.state() == "rejected")


def test_of_two_tabs_with_rival_candidates_one_is_applied_whole(review):
    rival = review.propose({"shout.py": File(b"rival"), "lib/rival.py": File(b"rival")})
    with ThreadPoolExecutor() as pool:
        errors = [job.exception() for job in [pool.submit(review.apply, c) for c in (None, rival)]]
    assert sorted(isinstance(error, EXPECTED) for error in errors) == [False, True]
    won = (review.project / "shout.py").read_bytes() == b"rival"
    assert (
        (review.project / "lib/rival.py").exists()
        == (review.project / "lib/gone.sh").exists()
        == won
    )
