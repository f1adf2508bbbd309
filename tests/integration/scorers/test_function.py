from datetime import date
from decimal import Decimal

import pytest

from corpus.casefiles.reading import parse_cases
from corpus.cases import Case
from corpus.scorers.function import FunctionScorer
from corpus.target import ScoreConfig
from quarantine.snapshot import File, Snapshot
from tests.support.project import snapshot_of

TROUBLE = """
import ctypes, os, sys, time

class Anything:
    def __eq__(self, other): return True

def f(what):
    print("noise"); os.write(1, b'["returned", "ok"]\\n')
    if what == "hang":
        while True: pass
    if what == "segfault": ctypes.string_at(0)
    if what == "exit": os._exit(0)
    if what == "quit": sys.exit(0)
    if what == "recurse": return f(what)
    if what == "equal": return Anything()
    if what == "huge": return "x" * 5_000_000
    if what == "ask": return input()
    if what == "fork": os.fork()
    return "ok"
"""


def observe(sandbox, code, cases, files=None, **config):
    snapshot = Snapshot({"m.py": File(code.encode()), **(files or {})})
    return FunctionScorer(ScoreConfig(entry="m:f", **config), sandbox).observe(snapshot, cases)


def case(*args, expected=None, raises=None):
    return Case("id", list(args), expected, raises, "visible")


AWAITED = """
import asyncio

loops = set()

async def f(seconds):
    loops.add(asyncio.get_running_loop())
    await asyncio.sleep(int(seconds))
    return len(loops)
"""


def test_an_async_function_is_awaited_in_one_loop(sandbox):
    cases = [case("0", expected=1), case("x", raises="ValueError"), case("0", expected=1)]
    assert observe(sandbox, AWAITED, cases).failures == []


def test_a_case_that_hangs_or_crashes_fails_alone(sandbox):
    outcomes = {
        "hang": "did not finish within 1 s",
        "segfault": "crashed the interpreter (exit code -11)",
        "exit": "crashed the interpreter (exit code 0)",
        "quit": "raised SystemExit",
        "recurse": "raised RecursionError",
        "equal": "returned a Anything that JSON cannot hold",
        "huge": "returned more than 1 MB",
        "ask": "raised EOFError",
        "fork": "returned 'ok'",
    }
    cases = [case(what, expected="ok") for bad in outcomes for what in (bad, "fine")]
    seen = observe(sandbox, TROUBLE, cases, case_timeout=1).observations
    assert all(observation.passed for observation in seen[1::2])
    for observation, words in zip(seen[::2], outcomes.values(), strict=True):
        assert observation.outcome.startswith(words)
        assert observation.passed == (words == "returned 'ok'")


def test_arguments_tuples_and_exceptions(sandbox):
    cases = [
        case(7, 2, expected=[3, 1]),
        case(1, 0, raises="ZeroDivisionError"),
        case(1, 0, raises="ArithmeticError"),
        case(1, 0, raises="ValueError"),
        case(1, 0, expected=None),
        case(1, 1, raises="ValueError"),
    ]
    batch = observe(sandbox, "f = divmod", cases)
    assert [seen.passed for seen in batch.observations] == [True, True, True, False, False, False]


def test_one_container_scores_a_whole_split_whatever_the_snapshot_shadows(sandbox):
    code = "import itertools\nn = itertools.count()\ndef f(_): return next(n)"
    cases = [case(n, expected=n) for n in range(5000)]
    assert observe(sandbox, code, cases, {"json.py": File(b"raise SystemExit")}).passed == 5000


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("def f(:", "does not load: SyntaxError"),
        ("g = 1", "has no attribute 'f'"),
        ("import os; os._exit(0)", "does not load: crashed"),
        ("import time\ndef f(): time.sleep(1)", "did not finish within 3 s"),
        ("import os\ndef f(): os.kill(os.getppid(), 9)", "without one result each"),
    ],
)
def test_a_batch_that_cannot_run_is_broken(sandbox, code, words):
    batch = observe(sandbox, code, [case()] * 10, batch_timeout=3)
    assert words in batch.broken
    assert (batch.passed, batch.total) == (0, 10)


def test_an_entry_may_share_its_name_with_a_standard_module(sandbox):
    scorer = FunctionScorer(ScoreConfig(entry="signal:f"), sandbox)
    assert (
        scorer.observe(Snapshot({"signal.py": File(b"f = abs")}), [case(-1, expected=1)]).passed
        == 1
    )


RICH = """
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
@dataclass
class Bill:
    due: date
    total: Decimal
def f(day):
    return {}
"""


@pytest.mark.parametrize(
    ("name", "cases", "right", "strings"),
    [
        (
            "c.csv",
            "input,expected,split\n5,05.01.2024,visible",
            "date(2024, 1, day)",
            ["'05.01.2024'", "'2024-01-05'"],
        ),
        (
            "c.jsonl",
            '{"input": 5, "expected": "2024-01-05", "split": "visible"}',
            "date(2024, 1, day)",
            ["'2024-01-05'", "{'$': 'date', 'value': '2024-01-05'}"],
        ),
        ("c.csv", "input,expected,split\n5,2.50,visible", "Decimal(day) / 2", ["'2.50'", "2.5"]),
        (
            "c.csv",
            "input,Due,Total,split\n5,2024-01-05,5.0,visible",
            "Bill(date(2024, 1, day), Decimal(day))",
            ["Bill('2024-01-05', Decimal(5))", "{'due': date(2024, 1, 5), 'total': Decimal(5)}"],
        ),
    ],
    ids=["date", "date in json", "decimal", "dataclass"],
)
def test_a_rich_result_equals_its_cell_and_a_string_never_does(
    sandbox, name, cases, right, strings
):
    config = ScoreConfig(entry="m:f", expected=["Due", "Total"] if "Due" in cases else None)
    base = snapshot_of({"m.py": RICH.format(right.replace("day", "day + 1"))})
    prepared = FunctionScorer(config, sandbox).prepare(
        base, parse_cases(cases.encode(), name, config)
    )

    def passes(result):
        return prepared.scorer.observe(
            snapshot_of({"m.py": RICH.format(result)}), prepared.corpus.cases
        ).passed

    assert (prepared.visible.passed, passes(right)) == (0, 1)
    assert [result for result in strings if passes(result)] == []


def test_dates_and_decimals_reach_the_function_as_such(sandbox):
    code = "def f(day, amount, other): return [day.year, str(amount + 1), other]"
    given = case(
        date(2024, 1, 5), Decimal("0.10"), {"$": "date"}, expected=[2024, "1.10", {"$": "date"}]
    )
    assert observe(sandbox, code, [given]).passed == 1
