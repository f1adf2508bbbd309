"""`coldframe cleanup` frees what nothing needs, and nothing else."""

# ruff: noqa: F811

import fcntl
import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlmodel import select

from sandbox.image import find_image
from sandbox.packages import Packages, Project
from supervisor.candidates import decide
from supervisor.candidates.verify import verify
from supervisor.runs import cleanup
from supervisor.runs.cleanup import DAY, free_space
from supervisor.settings import load_settings
from supervisor.store.garbage import Freed
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow, Scoring
from supervisor.targets.images import Recipe
from tests.support.kept_homes import opened
from tests.support.model_server import HANG, fence
from tests.support.project import HALF, RIGHT, WRONG, contents, write_files
from tests.support.review import Review, review  # noqa: F401


@pytest.fixture(autouse=True)
def _own_cache(_own_environment, monkeypatch, tmp_path):
    monkeypatch.setenv("COLDFRAME_CACHE", str(tmp_path / "cache"))


def age(*folders, days=30):
    for path in (path for folder in folders for path in folder.rglob("*")):
        os.utime(path, (time.time() - days * DAY,) * 2)


def test_it_frees_litter_says_how_much_and_leaves_all_that_is_needed(tmp_path, cli):
    with opened("0004", tmp_path) as home:
        needed = {d for d in home.blobs.digests() if home.blobs.get(d) != b"[]"}
        home.blobs.put(b"x" * 5000)
        write_files(
            tmp_path, {"home/blobs/ab/ab.1.draft": "x" * 300, "cache/logs/old.log": "x" * 70}
        )
        age(home.folder, tmp_path / "cache")
        fresh = {"home/blobs/ab/ab.2.draft": "x", "home/logs/new.log": "x"}
        write_files(tmp_path, fresh)
        needed |= {home.blobs.put(b"soon named by a row"), home.blobs.put(b"[]")}
        before, journals = contents(home.blobs.folder), contents(home.folder / "journals")

        planned = cli.json("cleanup", "--dry-run")
        assert contents(home.blobs.folder) == before
        assert (planned["bytes"], planned["archived"], planned["skipped"]) == (5370, [], {})
        assert planned["freed"]["blobs"] == {"count": 1, "bytes": 5000}
        assert cli.run("cleanup")[0].endswith("Removed 1 log (70 bytes).\nFreed 5.4 kB.\n")

        assert set(home.blobs.digests()) == needed
        assert all((tmp_path / path).exists() for path in fresh)
        assert (contents(home.folder / "journals"), verify(home).damaged) == (journals, [])
        decide.undo(home, home.first(select(Candidate.id).where(Candidate.state == "applied")))
        assert (tmp_path / "project/shout.py").read_text() == WRONG


def test_a_blob_that_any_table_mentions_stays(review):
    kept = review.home.blobs.put(b"of a later feature")
    with review.home.database.begin() as connection:
        connection.exec_driver_sql(f"CREATE TABLE later AS SELECT 'see {kept}' AS note")
    age(review.home.folder)
    free_space(review.home)
    assert review.home.blobs.get(kept)


def test_a_blob_that_is_put_again_during_the_cleanup_stays(review):
    blobs = review.home.blobs
    digest = blobs.put(b"old")
    age(blobs.folder)
    with ThreadPoolExecutor() as pool, blobs.path(digest).open("rb") as putting:
        fcntl.flock(putting, fcntl.LOCK_SH)  # as `put` does, before it renews the time
        removal = pool.submit(blobs.remove_if_older, digest, time.time() - DAY)
        time.sleep(0.1)
        assert blobs.put(b"old") == digest
        putting.close()
        assert not removal.result()
    assert blobs.get(digest) == b"old"


def test_no_blob_goes_while_a_snapshot_is_damaged(review):
    review.home.blobs.path(review.home.first(select(Scoring.base))).write_text("{}")
    age(review.home.folder)
    before = review.home.blobs.digests()
    assert "coldframe verify" in free_space(review.home).skipped["blobs"]
    assert review.home.blobs.digests() == before


def test_nor_when_another_database_may_need_them(postgres, monkeypatch, tmp_path):
    monkeypatch.setenv("COLDFRAME_DATABASE_URL", postgres)
    with closing(Review(tmp_path)) as review:
        litter = review.home.blobs.put(b"litter")
        age(review.home.folder)
        cleaned = free_space(review.home)
        assert (cleaned.skipped, review.home.blobs.path(litter).exists()) == ({}, False)
        before = review.home.blobs.digests()
        monkeypatch.delenv("COLDFRAME_DATABASE_URL")  # as in another terminal
        with closing(Home(load_settings())) as other:
            assert "another database" in free_space(other).skipped["blobs"]
        assert (review.home.blobs.digests(), verify(review.home).damaged) == (
            before,
            [],
        )


def test_a_cycle_goes_on_beside_it_and_its_workflow_goes_once_it_is_finished(
    home, cli, model, project, monkeypatch
):
    model.script = [fence(HALF), HANG, fence(RIGHT)]
    process = cli.start("cycle", project, COLDFRAME_STYLE="fence")
    assert model.hanging.wait(240)
    age(home.blobs.folder)
    monkeypatch.setattr(cleanup, "DAY", 0)
    assert free_space(home).freed["workflows"].count == 0
    process.kill()
    process.communicate()
    assert free_space(home).freed["workflows"].count == 0
    assert cli.json("cycle", project, COLDFRAME_STYLE="fence")["candidate"]["verdict"] == "improved"
    assert len(home.all(select(CycleRow))) == 1
    assert [free_space(home, dry_run=dry).freed["workflows"].count for dry in (1, 0, 0)] == [
        1,
        1,
        0,
    ]
    with closing(sqlite3.connect(home.folder / "workflows.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM operation_outputs").fetchone() == (0,)
    assert verify(home).damaged == []


def test_only_an_image_that_it_made_and_no_home_uses_is_removed(sandbox, review, tmp_path):
    home, images = review.home, {}
    (tmp_path / "other").mkdir()
    other = home.settings.model_copy(update={"home": tmp_path / "other"})
    users = {"unused": [home.settings], "current": [home.settings], "waiting": [home.settings]}
    users |= {"shared": [home.settings, other], "theirs": [other, home.settings]}
    try:
        for name, homes in users.items():
            packages = Packages(project=Project(name=name), edition=int.from_bytes(os.urandom(4)))
            for settings in homes:
                images[name] = Recipe(None, packages).build(sandbox, settings, print)
            if name == "current":
                review.target.packages = packages.model_dump()
                home.save(review.target)
        home.update(home.first(select(Scoring)), image=images["waiting"])
        assert free_space(home).freed["images"] == Freed(0, 0)  # all were used a moment ago
        age(tmp_path / "cache")
        planned = free_space(home, dry_run=True).freed["images"]
        assert (planned.count, free_space(home).freed["images"]) == (1, planned)
        assert 0 < planned.bytes < 10**6  # its own layer, without the image below
        assert [n for n, image in images.items() if not find_image(sandbox.engine, image)] == [
            "unused"
        ]
    finally:
        for image in images.values():
            if find_image(sandbox.engine, image):
                sandbox.engine.api.remove_image(image, force=True, noprune=True)
