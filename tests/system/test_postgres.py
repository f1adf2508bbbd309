"""What else must work on PostgreSQL, besides the workers."""

from contextlib import closing

import psycopg
import pytest

from supervisor.candidates.verify import verify
from supervisor.goals.sources.catalogue import read, source_from
from supervisor.goals.sources.scene import Scene
from supervisor.progress import Silent
from supervisor.runs.cleanup import free_space
from supervisor.settings import Settings, load_settings
from supervisor.store.home import Home
from tests.support.completion import fill, press_tab
from tests.support.goals import SCORE, Brain, add, shout
from tests.support.operating import WHOLE_TRIP
from tests.support.project import RIGHT
from tests.support.review import Review, check_append_only
from tests.support.stored import age


def test_a_sql_source_cannot_write(postgres, monkeypatch, tmp_path):
    def value_of(query):
        source = source_from(tmp_path, {"kind": "sql", "url_env": "SHOP", "query": query})
        return read(source, Scene(Settings(), Silent())).value

    with psycopg.connect(postgres) as database:
        database.execute(
            "CREATE TABLE t (n numeric); INSERT INTO t VALUES (2.5); CREATE SEQUENCE s"
        )
    monkeypatch.setenv("SHOP", postgres)
    for query in (
        "DELETE FROM t RETURNING 1",
        "SELECT 1; COMMIT; DELETE FROM t",
        "WITH gone AS (DELETE FROM t RETURNING 1) SELECT * FROM gone",
        "SELECT nextval('s')",
    ):
        assert value_of(query) is None
    assert value_of("SELECT sum(n) FROM t WHERE 'a' LIKE '%'") == 2.5


def test_an_operator_does_a_task_and_postgresql_holds_it_all(
    sandbox, model, project, cli, postgres, monkeypatch
):
    monkeypatch.setenv("COLDFRAME_DATABASE_URL", postgres)
    Brain(model, work=shout(RIGHT))
    model.looks = list(WHOLE_TRIP)
    add(cli, project, "--dim", *SCORE, "--agent", "operator")
    assert cli.json("run")["goals"][0]["status"] == "awaiting approval"
    assert len(model.seen) == len(WHOLE_TRIP)
    assert "| operator | 3 |" in cli.run("report", "--period", "weekly")[0]


@pytest.mark.usefixtures("own_cache")
def test_no_blob_goes_when_another_database_may_need_it(postgres, monkeypatch, tmp_path):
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


def test_completions_come_from_it(cli, postgres, monkeypatch):
    monkeypatch.setenv("COLDFRAME_DATABASE_URL", postgres)
    fill()
    offered = [press_tab(cli, line) for line in ("log sh", "report ", "export c00")]
    assert offered == [["shout"], ["a1"], ["c00"]]


def test_the_database_only_adds_to_the_log(postgres, monkeypatch, tmp_path):
    monkeypatch.setenv("COLDFRAME_DATABASE_URL", postgres)
    with closing(Review(tmp_path)) as review:
        check_append_only(review, "TRUNCATE seal", "TRUNCATE candidate CASCADE")
