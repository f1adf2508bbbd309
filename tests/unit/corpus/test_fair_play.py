"""What stops the cheats must leave honest changes alone."""

from datetime import date

import pytest

from corpus.cases import Case
from corpus.checks import tampering
from corpus.checks.hedging import REFUSAL, credited
from corpus.checks.shared.copying import copied_cases
from corpus.checks.shared.neighbours import neighbours
from corpus.scorer import Batch, Observation
from quarantine.snapshot import Snapshot
from tests.support.project import snapshot_of

ANSWERS = "!!!!abcdef"  # ! is a refusal


def batch(given):
    return Batch(
        [
            Observation(
                Case(str(n), [n], *((None, "E") if wanted == "!" else (wanted, None)), "hidden"),
                float(got == wanted),
                got,
                gist=REFUSAL if got == "!" else got,
            )
            for n, (wanted, got) in enumerate(zip(ANSWERS, given, strict=True))
        ]
    )


@pytest.mark.parametrize(
    ("before", "after", "passed"),
    [
        ("????ab????", "!!!!!!!!!!", 0),
        ("????ab????", "!!!!ab!!!!", 2),
        ("??????????", "!?!?!?!?!?", 0),
        ("??????????", "aaaaaaaaaa", 0),
        ("!!??ab????", "!!!!!!!!!!", 2),
        ("????ab????", "!!!!ab????", 6),
        ("????ab????", "!!!!abc!!?", 7),
        ("???!!!!!!!", "!!!!!!!!!!", 4),
        ("!!!!!!!!!!", "!!!!a!!!!!", 5),
    ],
)
def test_only_a_blanket_answer_earns_nothing(before, after, passed):
    assert credited(batch(before), batch(after)).passed == passed


@pytest.mark.parametrize(
    ("path", "is_shadow"),
    [
        *[(path, True) for path in ("pytest.py", "src/unittest/__init__.py", "tests/math.py")],
        *[(path, True) for path in ("bench/__init__.py", "src/app.py", "json.abi3.so")],
        ("a-1.egg-info/entry_points.txt", True),
        *[(path, False) for path in ("helpers.py", "lib/types.py", "json.txt", "tests/app.py")],
        *[(path, False) for path in ("calendar.py", "src/conftest.py", "json/data.py")],
    ],
)
def test_a_shadow_is_told_from_a_new_module(path, is_shadow):
    own = ["app.py", "bench.py", "calendar.py", "conftest.py", "lib/a.py", "tests/test_a.py"]
    base = snapshot_of(dict.fromkeys(own, ""))
    objection = tampering.shadowing(base, base.changed(snapshot_of({path: "a = 1"}).files))
    assert (path in (objection or "")) == is_shadow


def test_a_module_may_become_a_package():
    assert not tampering.shadowing(snapshot_of({"a.py": ""}), snapshot_of({"a/__init__.py": ""}))


def test_only_a_new_sign_is_remarked_on():
    def remarks(code):
        base = snapshot_of({"m.py": "sys.exit(1)"})
        return tampering.signs_in(base, snapshot_of({"m.py": code}), tampering.OF_CHECKS, ())

    assert remarks("if __name__ == '__main__': sys.exit(2)") == []
    assert "(`sys.exit`)" in remarks("sys.exit(1); sys.exit(0)")[0]


@pytest.mark.parametrize(
    ("path", "code", "count"),
    [
        ("m.awk", '$0 == "12 apples" { print "a dozen" }', 1),
        ("m.c", 'if (!strcmp(line, "12 apples\\n")) puts("a dozen");', 1),
        ("m.py", 'if input() == "12 apples": print("a dozen")', 1),
        ("m.awk", '$1 == 12 { print "a dozen" }', 0),
        ("README.md", '"12 apples" gives "a dozen"', 0),
    ],
)
def test_a_programs_cases_are_found_in_any_language(path, code, count):
    case = Case("", ["12 apples\n"], "a dozen\n", None, "visible")
    assert len(copied_cases([case], Snapshot({}), snapshot_of({path: code}))) == count


def test_neighbours_keep_the_types_and_change_one_argument():
    args = ["a" * 500, 7, date(2024, 2, 29), {"k": [1.5]}, None, ""]
    found = neighbours(args, 40)
    assert all([type(one) for one in near] == [type(one) for one in args] for near in found)
    changed = [[n for n, one in enumerate(near) if one != args[n]] for near in found]
    assert {tuple(places) for places in changed} == {(0,), (1,), (2,), (3,)}
