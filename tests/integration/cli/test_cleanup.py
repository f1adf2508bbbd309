"""`coldframe cleanup` frees what nothing needs, and nothing else."""

import os
import sqlite3
from contextlib import closing

import pytest
from sqlmodel import select

from sandbox.image import find_image
from sandbox.packages import Packages, Project
from supervisor.candidates import decide
from supervisor.candidates.verify import verify
from supervisor.runs import cleanup
from supervisor.runs.cleanup import free_space
from supervisor.store.garbage import Freed
from supervisor.store.tables.core import Candidate, CycleRow, Scoring
from supervisor.targets.images import Recipe
from tests.support.kept_homes import opened
from tests.support.model_server import HANG, fence
from tests.support.project import HALF, RIGHT, WRONG, contents, write_files
from tests.support.stored import age

pytestmark = pytest.mark.usefixtures("own_cache")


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
