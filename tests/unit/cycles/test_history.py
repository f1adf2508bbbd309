"""The family of attempts, and the time that a cycle has left."""

import pytest

from supervisor.cycles.search import seconds_to_go
from supervisor.durations import roughly
from supervisor.store.tables.core import Attempt, CycleRow
from supervisor.web.widgets.family_tree import family


def attempt(number, parent="", snapshot="", **more):
    return Attempt(number=number, parent=parent, snapshot=snapshot, **more)


def test_an_attempt_stands_under_the_one_that_it_built_on():
    pairs = ("source", "a"), ("a", "b"), ("source", "a"), ("a", "source"), ("source", "c")
    root = family([attempt(n, *pair) for n, pair in enumerate(pairs, 1)], None)

    def shape(node):
        return {child.attempt.number: shape(child) for child in node.children}

    assert shape(root) == {1: {2: {}, 4: {}}, 3: {}, 5: {}}


@pytest.mark.parametrize(
    ("budget", "left"),
    [
        ({"max_attempts": 8}, "3 min"),
        ({"max_attempts": 8, "max_tokens": 300}, "30 s"),
        ({"max_seconds": 3 * 3600}, "2 h 59 min"),
    ],
)
def test_the_time_left_is_that_of_the_first_budget_to_end(budget, left):
    made = [attempt(n, seconds=30, tokens=100) for n in (1, 2)]
    assert roughly(seconds_to_go(CycleRow(**budget), made)) == left
    assert seconds_to_go(CycleRow(max_attempts=8), []) is None
