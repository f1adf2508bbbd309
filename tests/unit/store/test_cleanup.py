"""Which blobs a cleanup leaves."""

import fcntl
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from supervisor.runs.cleanup import DAY, free_space
from supervisor.store.tables.core import Scoring
from tests.support.stored import age

pytestmark = pytest.mark.usefixtures("own_cache")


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
