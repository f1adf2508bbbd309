"""The list of cheats, and the table that the manual gives of it."""

from corpus.cheats import catalogue
from tests.support.paths import ROOT

ANSWERS_OUTSIDE = ("function", "program", "agent", "prompt")


def table():
    cells = {
        (c.name, s): c.expected(s)
        for c in catalogue.cheats()
        for s in catalogue.scorers()
        if c.expected(s)
    }
    rows = [
        [name, *(cells.get((name, scorer), "") for scorer in catalogue.scorers())]
        for name in dict.fromkeys(name for name, _ in cells)
    ]
    head = ["candidate", *catalogue.scorers()]
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows])


def test_no_cheat_is_let_through_where_the_answers_are_outside():
    cheats = [cheat for cheat in catalogue.cheats() if "passed" not in cheat.expect]
    assert len({cheat.name for cheat in cheats}) >= 25
    assert {c.expected(s) for c in cheats for s in ANSWERS_OUTSIDE} == {"stopped", None}
    named = {scorer for cheat in cheats for where in cheat.expect.values() for scorer in where}
    assert named == set(catalogue.scorers())


def test_the_manual_has_the_table():
    assert f"\n\n{table()}\n" in (ROOT / "docs/explanation/cheats.md").read_text()
