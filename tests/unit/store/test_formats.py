"""What each earlier version stored still opens whole, and `verify` finds any damage to it."""

import json
import re
from contextlib import closing
from typing import get_args

import pytest
from sqlmodel import SQLModel, select

from quarantine.archive import Manifest, check, unpack
from quarantine.journal import Plan
from supervisor.candidates import decide
from supervisor.candidates.export import export
from supervisor.candidates.verify import verify
from supervisor.goals.status.summary import summary_of
from supervisor.queue.nights import newest_nights
from supervisor.queue.report import report_on, waiting_results
from supervisor.settings import load_settings
from supervisor.store.database import MIGRATIONS
from supervisor.store.evidence import Evidence, newest_scoring
from supervisor.store.home import Home
from supervisor.store.log import entries
from supervisor.store.references import references
from supervisor.store.tables.core import Candidate
from supervisor.store.tables.goals import Goal
from supervisor.targets.state import read_state
from tests.support.goals import apply
from tests.support.kept_homes import KEPT, RELEASES, VERSIONS, in_state, opened
from tests.support.project import HALF, RIGHT, WRONG, contents


def test_each_format_has_its_fixture():
    """Add a missing one with `python -m tests.support.kept_homes`."""
    known = sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))
    assert known == VERSIONS
    for number in get_args(Manifest.model_fields["format"].annotation):
        assert unpack((KEPT / f"archive-{number}.tar.gz").read_bytes()).manifest.format == number
    homes = [json.loads(path.read_text()) for path in KEPT.glob("home-*.json")]
    plans = ["".join(home[name]) for home in homes for name in home if name.endswith("plan.json")]
    journals = {json.loads(plan)["format"] for plan in plans}
    assert journals == set(get_args(Plan.model_fields["format"].annotation))


@pytest.mark.parametrize("version", VERSIONS)
def test_an_earlier_home_opens_whole_and_apply_and_undo_work(version, tmp_path):
    dump, project = (KEPT / f"home-{version}.sql").read_text(), tmp_path / "project"
    with opened(version, tmp_path) as home:
        for table in SQLModel.__subclasses__():
            if (name := table.__tablename__) not in ("seal", "registration"):
                kept = len(re.findall(f'^INSERT INTO "{name}" ', dump, re.M))
                assert not kept or len(home.all(select(table))) == kept
        for candidate in home.all(select(Candidate)):
            Evidence.model_validate(newest_scoring(home, candidate.id).evidence)
            assert b"+def shout" in export(home, candidate, "a.patch").replace(b"\n ", b"\n+")
        goals = [summary_of(home, goal).status for goal in home.all(select(Goal))]
        assert goals == ["awaiting approval"] * (version >= "0004")
        ended = [
            one.word for night in newest_nights(home) for one in report_on(home, night).results
        ]
        queued = [(one.task, one.flags) for one in waiting_results(home)]
        assert ended + queued == ["improved", ("Whisper.", "--for 1h")] * (version >= "0007")
        assert [(entry.event, entry.reason) for entry in entries(home)][::-1] == [
            ("overridden", "To see what happens."),
            *(("undone", ""), ("applied", ""), ("rejected", "It whispers.")),
        ]
        assert verify(home).damaged == []

        [applied], waiting = in_state(home, "applied"), in_state(home, "waiting")[0]
        apply(home, waiting.id)
        assert (project / "shout.py").read_text() == RIGHT
        decide.undo(home, waiting.id)
        assert (project / "shout.py").read_text() == HALF
        decide.undo(home, applied.id)
        assert (project / "shout.py").read_text() == WRONG
        assert sorted(contents(project)) == ["cases.jsonl", "coldframe.toml", "shout.py"]
        assert verify(home).damaged == []


@pytest.mark.parametrize("path", sorted(KEPT.glob("archive-*")), ids=lambda path: path.name)
def test_an_earlier_archive_is_read_whole(path, project):
    archive = unpack(path.read_bytes())
    with closing(Home(load_settings())) as home:
        state = read_state(home, project)
    check(archive, state.rules, state.base)
    files = {name: file.data.decode() for name, file in archive.onto(state.base).files.items()}
    assert files == {"lib/new.py": "NEW = 1\n", "shout.py": HALF}


def test_verify_finds_the_loss_of_or_a_change_to_any_stored_file(tmp_path):
    with opened("0004", tmp_path) as home:
        found, stored = references(home), set(home.blobs.digests())
        assert found.mentioned & stored == {need.digest for need in found.needs}
        files = [*home.folder.glob("blobs/*/*"), *home.folder.glob("journals/*/*/backup/*/*")]
        files += home.folder.glob("journals/*/*/plan.json")
        unneeded = []
        for path in files:
            data, name = path.read_bytes(), str(path.relative_to(home.folder))
            path.write_bytes(data[:-1] + b"?")
            [damage] = verify(home).damaged
            assert damage.what == name
            path.unlink()
            lost = [(one.what, one.problem[-10:]) for one in verify(home).damaged]
            assert lost == [(name, "is missing")] * bool(damage.affects)
            unneeded += [] if damage.affects else [data]
            path.write_bytes(data)
        assert len(files) > 20
        assert unneeded in ([], [b"[]"])  # the list of revealed cases, when there are none


def test_the_first_release_has_its_fixture():
    assert "0.1.0" in RELEASES


@pytest.mark.parametrize("version", RELEASES)
def test_the_waiting_candidate_of_a_release_is_applied_and_both_are_undone(version, tmp_path):
    with opened(version, tmp_path, "release") as home:
        [applied], [waiting] = in_state(home, "applied"), in_state(home, "waiting")
        apply(home, waiting.id)
        for candidate, code in ((waiting, RIGHT), (applied, HALF)):
            assert (tmp_path / "project/shout.py").read_text() == code
            decide.undo(home, candidate.id)
        assert ((tmp_path / "project/shout.py").read_text(), verify(home).damaged) == (WRONG, [])
