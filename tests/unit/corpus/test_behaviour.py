"""The host's side of the behaviour check. It reads and rewrites calls, and runs none."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.behaviour.calls import shown, size
from corpus.behaviour.changes import Changes
from corpus.behaviour.outcome import Outcome, differences
from corpus.behaviour.recording import call_of, read_notes
from corpus.behaviour.shrink import smaller
from corpus.behaviour.vary import Varier
from tests.support.project import snapshot_of

SOURCE = '''LIMIT = 3
def clip(text, width=8):
    """Cut it."""
    if width < 0:
        raise ValueError
    return text[:width]
def few(items):
    return items[:LIMIT]
def _helper():
    return 1
'''
BASE = snapshot_of({"m.py": SOURCE, "test_m.py": "def test_it(): pass\n"})


def changes(old, new):
    return Changes(BASE, BASE.changed(snapshot_of({"m.py": SOURCE.replace(old, new)}).files))


def notes(*statements):
    steps = (["step", one, 0, [0], "", False] for one in statements)
    return read_notes(
        [["process"], ["function", "m.py", 2], *steps, None, ["step", "(", 0, [], "", False]]
    )


@pytest.mark.parametrize(
    ("old", "new", "functions", "public", "lines"),
    [
        ("Cut it.", "Shorten it.", [], [], 0),
        ("width < 0", "width <= 0", ["clip"], ["clip"], 2),
        ("width", "size", ["clip"], [], 4),
        ("LIMIT = 3", "LIMIT = 4", ["few"], [], 2),
        ("return 1", "return 2", ["_helper"], [], 2),
    ],
)
def test_the_changed_functions_and_lines(old, new, functions, public, lines):
    found = changes(old, new)
    assert [one.name for one in found.before.functions] == functions
    assert ([one.name for one in found.kept], found.line_count) == (public, lines)


def test_the_steps_on_one_object_stay_together_and_read_like_python():
    recording = notes(
        "_1_cache = named('m:Cache')(2)",
        "_2_list = named('m:few')([1])",
        "_1_cache.__setitem__('a', -1)",
        "_1_cache.__contains__('a')",
    )
    assert sorted(shown(call_of(history)) for history in recording.histories) == [
        "cache = Cache(2); cache['a'] = -1; 'a' in cache",
        "few([1])",
    ]


@given(st.integers())
def test_a_variation_is_python_and_keeps_the_types(seed):
    call = ("named('m:clip')('Hello, World 12', 5)",)
    varier = Varier(notes(*call), changes("< 0", "< 1"), BASE, random.Random(seed))
    for _ in range(5):
        call = varier.varied(call)
    given_to_it = eval(call[0], {"named": lambda _: lambda text, width: (text, width)})
    assert list(map(type, given_to_it)) == [str, int]


def test_a_constant_that_came_or_went_is_tried_as_each_argument_of_its_type():
    call = ("named('m:clip')('Hello', 5)",)
    varier = Varier(notes(*call), changes("< 0", "< 77"), BASE, random.Random(0))
    found = map(shown, varier.with_moved_constants([call]))
    assert list(found) == ["clip('Hello', 0)", "clip('Hello', 77)"]


def test_shrinking_offers_only_smaller_calls_that_still_make_their_objects():
    call = ("cart = named('m:Cart')([10, 20], note='a b')", "cart.add(-12.5)", "cart.total()")
    found = list(smaller(call))
    assert all(size(one) < size(call) and one[0].startswith("cart = ") for one in found)
    assert {call[::2], ("cart = named('m:Cart')([10, 20])", *call[1:])} <= set(found)


def outcome(result):
    return Outcome.read(b"{}\t" + json.dumps([{"result": result}, {}]).encode())


LONG = [f"'word {n}'" for n in range(30)]


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (0.3, 0.1 + 0.2, None),
        (0.3, 0.3000001, ("0.3", "0.3000001")),
        ("1", 1.0, ("1", "1.0")),
        (["list", ["1"], {}], ["tuple", ["1"], {}], ("[1]", "(1,)")),
        (["Cart", [], {"a": "1", "cache": "2"}], ["Cart", [], {"a": "1"}], None),
        (["list", ["…"], {}], ["list", ["3"], {}], None),
        (["list", LONG, {}], ["list", [*LONG[:29], "0"], {}], ("'word 29' at [29]", "0 at [29]")),
        ("1", {"not": "a description"}, ("1", "giving an answer that cannot be read")),
    ],
)
def test_what_differs_and_how_it_is_told(before, after, words):
    found = differences(("f()",), outcome(before), outcome(after), 2)
    assert [one.words() for one in found] == ([words] if words else [])
