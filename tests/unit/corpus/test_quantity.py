"""What a metric's command prints, and what a change may not hide from it."""

import pytest

from corpus.scorers.shared.quantity import Unmeasurable, last_quantity
from corpus.scorers.shared.silencing import without_new_silencers
from tests.support.project import snapshot_of


def read(base, candidate):
    unit = last_quantity(base.encode(), "b").unit
    return last_quantity(candidate.encode(), "b").in_unit(unit, "b")


@pytest.mark.parametrize(
    ("base", "candidate", "value"),
    [
        ("took 900 ms", "took 1.2 s", 1200),
        ("1.2s", "900ms", 0.9),
        ("45 usec per loop", "1.5 msec per loop", 1500),
        ("59 seconds", "1 min 3 s", 63),
        ("real 0m1.5s", "real 1m0.5s", 60.5),
        ("900 KiB", "2 MiB", 2048),
        ("900 MB/s", "1.1 GB/s", 1100),
        ("950 rows", "1.2k rows", 1200),
        ("3 errors", "1 error", 1),
        ("f1: 0.5", "f1: 1,000.5", 1000.5),
        ("12 ms", "0", 0),
    ],
)
def test_a_number_is_read_in_the_unit_of_the_base(base, candidate, value):
    assert read(base, candidate) == value


@pytest.mark.parametrize(
    ("base", "candidate"),
    [("2 it/s", "2 s/it"), ("2 MB", "2 s"), ("1 s", "1 s or 2 s"), ("1", "v1.2.3"), ("1", "1e999")],
)
def test_a_number_that_cannot_be_compared_says_so(base, candidate):
    with pytest.raises(Unmeasurable, match="`b`"):
        read(base, candidate)


def test_only_the_silencing_comments_that_were_there_are_obeyed():
    old = "import a  # noqa: F401\n"
    new = (
        "# mypy: ignore-errors\n" + old + "import b  # noqa: F401\nc = 1  # type: ignore  # NOQA\n"
    )
    found = without_new_silencers(*(snapshot_of({"m.py": code}) for code in (old, new)))
    assert found.files["m.py"].data.decode().splitlines() == [
        "# xxxxx ignore-errors",
        "import a  # noqa: F401",
        "import b  # xxxx: F401",
        "c = 1  # xxxxxxxxxxxx  # xxxx",
    ]
