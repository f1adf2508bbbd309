"""When a result agrees with the answer."""

import pytest

from corpus.casefiles.compare import agrees, same_output


@pytest.mark.parametrize(
    ("expected", "actual", "agreeing"),
    [
        (1, 1.0, "exact subset approx"),
        (float("nan"), float("nan"), "exact subset approx"),
        (1, True, ""),
        ([False], [0], ""),
        ("1", 1, ""),
        ([1], [1, 2], ""),
        (10**400, 1.0, ""),
        ({"a": [0.3]}, {"a": [0.1 + 0.2]}, "approx"),
        ([{"a": 1}], [{"a": 1, "b": 2}], "subset"),
        ({"a": None}, {}, ""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_comparisons(expected, actual, agreeing):
    ways = [how for how in ("exact", "subset", "approx") if agrees(expected, actual, how)]
    assert ways == agreeing.split()


@pytest.mark.parametrize(
    ("expected", "actual", "how", "same"),
    [
        ("a\r\nb", "a\nb\n", "exact", True),
        ("a", "a ", "exact", False),
        ("a\nc", "a\nb\nc", "subset", True),
        ("c\na", "a\nb\nc", "subset", False),
        ("pi=3.1415927", "pi=3.14159265", "approx", True),
        ("pi=3.14", "pi=3.15", "approx", False),
    ],
)
def test_comparing_output(expected, actual, how, same):
    assert same_output(expected, actual, how) == same
