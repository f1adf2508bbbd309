"""Carrying a change over to a source that has moved on."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quarantine.errors import QuarantineError
from quarantine.merge import carry_over
from quarantine.snapshot import File, Snapshot
from tests.support.project import snapshot_of


def merged(old, yours, theirs):
    then, now, new = (snapshot_of({"f": "\n".join(text) + "\n"}) for text in (old, yours, theirs))
    return carry_over(new.files, then, now)["f"].data.decode().replace("\n", "")


def test_edits_in_different_places_merge_and_touching_ones_are_named():
    assert merged("abcdef", "XYabcdef", "abcZf") == "XYabcZf"
    assert merged("abcdef", "aXcdef", "aXcdeZ") == "aXcdeZ"
    with pytest.raises(QuarantineError, match=r"f \(near line 5\)"):
        merged("abcdef", "XabcYef", "abcZef")
    with pytest.raises(QuarantineError, match="has this change already"):
        merged("abcd", "XbcZ", "abcZ")
    with pytest.raises(QuarantineError, match="one deleted it"):
        carry_over({"f": File(b"new")}, snapshot_of({"f": "old"}), Snapshot({}))


def test_entries_that_both_add_at_one_place_of_a_changelog_are_both_kept():
    def log(*entries):
        new = "".join(["## Unreleased\n\n", *(f"- {one}\n" for one in entries), "\n"])
        return f"# Changes\n\n{new if entries else ''}## 1.0\n\n- first\n"

    def carried(yours, theirs, path="CHANGELOG.md"):
        then, now, new = (snapshot_of({path: text}) for text in (log(), yours, theirs))
        return carry_over(new.files, then, now)[path].data.decode()

    assert carried(log("a"), log("b")) == log("a", "b")
    assert carried(log("a", "b"), log("c")) == log("a", "b", "c")
    with pytest.raises(QuarantineError, match="has this change already"):
        carried(log("a", "b", "c"), log("b"))
    with pytest.raises(QuarantineError, match="conflicts"):
        carried(log("a"), log("b"), "notes.py")
    with pytest.raises(QuarantineError, match="conflicts"):
        carried(log().replace("first", "one"), log().replace("first", "1st"))


@pytest.mark.timeout(60)
def test_a_merge_that_would_take_too_long_is_coarse_or_refused():
    old = [str(n) for n in range(40_000)]
    spaced = [line for one in old for line in (one, "x")]
    assert merged([*"ab", *old], [*"Yb", *old], [*"ab", *spaced]) == "".join([*"Yb", *spaced])
    with pytest.raises(QuarantineError, match=r"f \(too many lines to merge\)"):
        merged("abc", "Xbc", "abc" + "Z" * 1_000_000)


@given(st.text("XY", max_size=3), st.text("PQ", max_size=3), st.integers(0, 3), st.integers(5, 7))
def test_a_merge_keeps_both_edits(yours, theirs, first, second):
    def edit(text, place, new):
        return text[:place] + new + text[place + 1 :]

    old = "abcdefgh"
    both = edit(edit(old, second, theirs), first, yours)
    assert merged(old, edit(old, first, yours), edit(old, second, theirs)) == both


@pytest.mark.parametrize(
    ("then", "now", "theirs", "words"),
    [({}, {"f": "a"}, b"b", "both added it"), ({"f": "\0"}, {"f": "\0a"}, b"\0b", "a binary file")],
)
def test_what_has_no_lines_in_common_is_a_named_conflict(then, now, theirs, words):
    with pytest.raises(QuarantineError, match=words):
        carry_over({"f": File(theirs)}, snapshot_of(then), snapshot_of(now))


@pytest.mark.parametrize("yours_is_the_mode", [True, False])
def test_a_new_mode_merges_with_new_content(yours_is_the_mode):
    yours, theirs = [File(b"old", True), File(b"new")][:: 1 if yours_is_the_mode else -1]
    merge = carry_over({"f": theirs}, snapshot_of({"f": "old"}), Snapshot({"f": yours}))
    assert merge == {"f": File(b"new", True)}
