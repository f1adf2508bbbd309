"""The log of decisions takes only additions, and shows any other change."""

import pytest

from supervisor.candidates.verify import verify
from tests.support.review import check_append_only, decide_four, execute


def test_the_database_only_adds_to_the_log(review):
    check_append_only(
        review, *(f"REPLACE INTO {t} SELECT * FROM {t}" for t in ("seal", "decision"))
    )


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("UPDATE decision SET reason = 'Yes.' WHERE id = 3", "entry 3 of the log was changed"),
        ("UPDATE decision SET created = 0 WHERE id = 1", "entry 1 of the log was changed"),
        ("UPDATE seal SET verdict = 'improved'", "entry 1 of the log was changed"),
        ("DELETE FROM seal WHERE decision = 2", "entry 2 of the log has no seal"),
        ("DELETE FROM seal WHERE decision = 2;DELETE FROM decision WHERE id = 2", "entry 3 of"),
        (
            "DELETE FROM seal WHERE decision = 4;DELETE FROM decision WHERE id = 4",
            "what is applied",
        ),
        ("UPDATE candidate SET sha256 = (SELECT min(sha256) FROM candidate)", "another archive"),
    ],
)
def test_a_change_behind_the_triggers_back_is_evident(review, change, said):
    decide_four(review)
    triggers = [
        f"{table}_{verb}" for table in ("decision", "seal") for verb in ("update", "delete")
    ]
    execute(review.home, *(f"DROP TRIGGER {name}" for name in triggers), *change.split(";"))
    assert said in " ".join(f"{one.what} {one.problem}" for one in verify(review.home).damaged)
