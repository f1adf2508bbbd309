"""The behaviour check, in real containers."""

import pytest

from corpus.behaviour.compare import BehaviourCheck
from corpus.scorers.metric import MetricScorer
from corpus.target import ScoreConfig
from supervisor.store.events import events_of
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.tables.core import Candidate
from tests.support.model_server import calls
from tests.support.project import SECRET, snapshot_of, write_files
from tests.support.scored import submitted

SHOP = """
import random, time

RATES = {"book": 7, "food": 7, "wine": 19}


def total(prices, percent_off=0):
    if percent_off > 100:
        raise ValueError("more than all")
    return _less(sum(prices), percent_off)


def _less(amount, percent):
    return amount - amount * percent // 100


def distinct(skus):
    seen = []
    for sku in skus:
        if sku not in seen:
            seen.append(sku)
    return seen


def cheapest(prices):
    return sorted(prices)[0]


def mean(prices):
    return sum(prices) / len(prices)


def rate(kind):
    return RATES.get(kind, 0)


def receipt(skus):
    return {"at": time.time(), "lucky": random.random() < 0.5, "skus": list(set(skus))}


def untested(count: int) -> str:
    return "none" if count == 0 else str(count)


def greet(name):
    print("Hello", name)


class Cart:
    def __init__(self):
        self.items = []

    def add(self, sku):
        if sku not in self.items:
            self.items.append(sku)
"""
TESTS = """
from shop import *

def test_all():
    assert total([100, 200], 10) == 270
    assert distinct(["a", "a", "b"]) == ["a", "b"]
    assert cheapest([1, 2]) == 1 and mean([0.1, 0.2, 0.4]) > 0 and rate("book") == 7
    assert receipt(["a", "b", "c", "d"])
    greet("Ada")
    cart = Cart()
    cart.add("a")
    cart.add("b")
"""
BASE = snapshot_of({"shop.py": SHOP, "test_shop.py": TESTS})
SIZE = 'kind = "metric"\nmetric = "size"\nguard = "python3 -m pytest -q"\n'
LOOP = SHOP[SHOP.index("    seen = []") : SHOP.index("\n\ndef cheapest")]
SORTED, ORDERED = "    return sorted(set(skus))\n", "    return list(dict.fromkeys(skus))\n"


@pytest.fixture(scope="module")
def compare(quickest):
    config = ScoreConfig(kind="metric", metric="size", guard="python3 -m pytest -q")
    scorer, check = MetricScorer(config, quickest, ["shop.py"]), BehaviourCheck(BASE, [], 2000, 10)

    def compared(*edits, known=()):
        code = SHOP
        for old, new in edits:
            assert old in code
            code = code.replace(old, new)
        return check.compare(scorer, BASE.changed(snapshot_of({"shop.py": code}).files), 0, known)

    return compared


def test_each_kind_of_difference_is_found_and_shown_on_a_small_call(compare):
    found = compare(
        (LOOP, SORTED),
        ('    if percent_off > 100:\n        raise ValueError("more than all")\n', ""),
        ("return sorted(prices)[0]", "prices.sort()\n    return prices[0]"),
        ('"Hello"', '"Hi"'),
        ("        if sku not in self.items:\n    ", ""),
        ('"none" if count == 0', '"none" if count <= 0'),
        (', "wine": 19', ""),
    )
    by_name = {one.call.partition("(")[0]: one for one in reversed(found.examples)}
    assert by_name["total"].before == "raising ValueError"
    assert by_name["cheapest"].before.startswith("leaving its arguments as")
    assert str(by_name["greet"]) == r"`greet('')` was printing 'Hello \n', is now printing 'Hi \n'"
    assert str(by_name["untested"]) == "`untested(-1)` was '-1', is now 'none'"
    assert str(by_name["rate"]) == "`rate('wine')` was 19, is now 0"
    assert by_name["cart = Cart"].call.count("cart.add(") == 2
    assert by_name["distinct"].call.count(",") == 1
    assert found.lines_reached == found.lines_changed


def test_helpers_accidents_chance_and_rounding_are_no_difference(compare):
    found = compare(
        (LOOP, ORDERED),
        ("_less", "_discounted"),
        ("sorted(prices)[0]", "min(prices)"),  # IndexError or ValueError, both by accident
        ("sum(prices) / len(prices)", "sum(prices[::-1]) / len(prices)"),
        ("random.random() < 0.5", "random.choice([True, False])"),
        ("list(set(skus))", "list(dict.fromkeys(skus))"),
    )
    assert (found.examples, found.different) == ([], 0)
    assert found.compared > 100
    assert found.lines_reached == found.lines_changed


def test_a_known_difference_is_replayed_and_a_call_that_hangs_is_one(compare):
    trap = (
        "    while sum(prices) == 987654321 * 3 - 77:\n        pass\n    return sorted(prices)[0]"
    )
    call = (f"named('shop:cheapest')([{987654321 * 3 - 77}])",)
    found = compare(("    return sorted(prices)[0]", trap), known=[call])
    assert (list(call), "hanging") in [(one.statements, one.after) for one in found.examples]


def target(tmp_path, score):
    config = f'name = "shop"\ntask = "Tidy it."\neditable = ["shop.py"]\n[score]\n{score}'
    files = {"coldframe.toml": config, "shop.py": SHOP, "test_shop.py": TESTS}
    return write_files(tmp_path / "shop", files)


def test_where_behaviour_must_stay_a_difference_is_a_regression_everywhere_it_is_shown(
    behaviour, sandbox, cli, page, dashboard, tmp_path
):
    change = write_files(tmp_path / "change", {"shop.py": SHOP.replace(LOOP, SORTED)})
    found = cli.json("submit", target(tmp_path, SIZE), change)["candidate"]
    first = found["behaviour"]["examples"][0]
    assert (found["verdict"], sorted(first)) == ("regressed", ["after", "before", "call"])
    assert found["behaviour"]["compared"] > found["behaviour"]["different"] > 0
    words = f"`{first['call']}` was {first['before']}, is now {first['after']}"
    assert found["reasons"][0] == f"It changes behaviour: {words}."
    page.goto(f"{dashboard.url}/candidates/{found['id']}")
    assert first["call"] in page.locator(".finding table").inner_text()


def test_the_search_is_given_the_example_and_repairs_it(behaviour, home, cli, model, tmp_path):
    model.script = [
        *(calls("write_file", path="shop.py", content=SHOP.replace(LOOP, SORTED)), "Done."),
        *(calls("write_file", path="shop.py", content=SHOP.replace(LOOP, ORDERED)), "Done."),
    ]
    found = cli.json("cycle", target(tmp_path, SIZE), "--attempts", "1")["candidate"]
    assert (found["verdict"], found["behaviour"]["different"]) == ("improved", 0)
    told = model.requests[2]["messages"][-1]["content"]
    assert "The code must do what it did before, but:\n- `distinct([" in told
    events = events_of(home, home.get(Candidate, found["id"]).run, 1)
    assert any(event.kind == "difference" for event in events)


def test_a_fix_shows_its_differences_and_they_come_from_visible_cases(behaviour, home, project):
    candidate = submitted(home, project, {"shout.py": "def shout(t):\n    return t.upper()\n"})
    evidence = evidence_of(newest_scoring(home, candidate.id))
    assert evidence.verdict == "improved"
    assert any(reason.startswith("What it changes: `shout(") for reason in evidence.reasons)
    assert SECRET not in evidence.behaviour.model_dump_json().lower()


def test_the_headline_says_if_no_changed_line_was_compared(behaviour, home, tmp_path):
    code = SHOP.replace("def untested(count: int)", "def _untested(n)").replace("count", "n")
    candidate = submitted(home, target(tmp_path, SIZE), {"shop.py": code})
    assert candidate.verdict == "improved"
    assert candidate.headline.endswith(". No changed line was compared.")
