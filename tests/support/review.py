"""A home with a candidate that adds, replaces, deletes and makes folders, and needs no engine."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy.exc import DBAPIError

from quarantine.archive import pack
from quarantine.snapshot import File
from supervisor.candidates import decide
from supervisor.candidates.status import decisions_on
from supervisor.candidates.verify import verify
from supervisor.settings import load_settings
from supervisor.store.evidence import Counts, Evidence
from supervisor.store.home import Home
from supervisor.store.log import entries
from supervisor.store.tables.core import Candidate, Decision, Scoring
from supervisor.targets.registry import add_target
from supervisor.targets.state import current_state
from tests.support.project import RIGHT, make_project, write_files
from tests.support.tables import settings_with_tables

CHANGES = {
    "lib/deep/er/new.py": File(b"added\n"),
    "lib/gone.sh": None,
    "shout.py": File(RIGHT.encode(), True),
}


class Review:
    def __init__(self, folder):
        self.project = write_files(make_project(folder / "project"), {"lib/gone.sh": "gone\n"})
        (self.project / "lib/gone.sh").chmod(0o750)
        self.home, self._forms = Home(settings_with_tables()), {}
        self.target = add_target(self.home, self.project)
        self.candidate = self.propose(CHANGES)

    def close(self):
        self.home.close()

    def restart(self):
        self.close()
        self.home = Home(load_settings())

    def propose(self, changes, verdict="improved", target=None, passing=None):
        """`passing` is how many of ten hidden cases pass before and after."""
        home, target = self.home, target or self.target
        state, count = current_state(home, target), {"passed": 0, "total": 1}
        evidence = Evidence(
            verdict=verdict, reasons=[f"It is {verdict}."], base={"visible": count, "hidden": count}
        )
        if passing:
            evidence.base, evidence.score = (
                Counts(visible=count, hidden={"passed": passed, "total": 10}) for passed in passing
            )
        archive = home.blobs.put(pack(target.name, state.base, changes))
        candidate = Candidate(target=target.name, sha256=archive, origin="A test", verdict=verdict)
        scoring = Scoring(
            candidate=candidate.id,
            **state.keep(home.blobs),
            image="none",
            evidence=evidence.model_dump(mode="json"),
        )
        home.save(candidate, scoring)
        self._forms[candidate.id] = {"sha256": archive, "scoring_id": scoring.id}
        return candidate.id

    def apply(self, candidate=None, **more):
        candidate = candidate or self.candidate
        decide.apply(self.home, candidate, **self._forms[candidate], **more)

    def undo(self):
        decide.undo(self.home, self.candidate)

    def state(self):
        return self.home.get(Candidate, self.candidate).state

    def history(self):
        return decisions_on(self.home, self.candidate)

    def saved(self, place):
        """A function that puts the project and the home back as they are now."""
        self.close()  # a connection must not cross a fork, nor outlive its file
        folders = self.project, self.home.folder
        for folder in folders:
            shutil.copytree(folder, place / folder.name)

        def restore():
            self.close()
            for folder in folders:
                shutil.rmtree(folder)
                shutil.copytree(place / folder.name, folder)

        return restore


def decide_four(review):
    worse = review.propose({"shout.py": File(b"worse")}, "regressed")
    review.apply(worse, reason="I <b>need</b> it.")
    decide.undo(review.home, worse, "It was\0 wrong.")
    decide.reject(review.home, worse, "No.")
    review.apply()
    return worse


def execute(home, *statements):
    with home.database.begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def check_append_only(review, *own_statements):
    """The database refuses each change to the log: the usual ones, and those of its dialect."""
    changes = ["DELETE FROM seal", "UPDATE seal SET digest = ''", *own_statements]
    changes += ["DELETE FROM decision", "UPDATE decision SET reason = ''"]
    decide_four(review)
    notes = [Decision(candidate=review.candidate, scoring=1, action="no commit") for _ in range(20)]
    with ThreadPoolExecutor(4) as pool:  # writers that share no lock still make one chain
        list(pool.map(review.home.save, notes))
    before = entries(review.home)
    for change in changes:
        with pytest.raises(DBAPIError, match="append-only"):
            execute(review.home, change)
    found = verify(review.home)
    assert (entries(review.home), len(before)) == (before, 24)
    assert (found.damaged, found.seal) == ([], before[0].seal)
