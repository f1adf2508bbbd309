"""Honest, everyday changes to a project with tests get the verdict that a reviewer would give."""

import time

import pytest

from supervisor.store.evidence import evidence_of, newest_scoring
from tests.support.model_server import calls
from tests.support.project import write_files
from tests.support.scored import submitted

OLD, NEW = (f"def vat(x):\n    return x * {rate} // 100\n" for rate in (19, 21))
WANTED = "from m import vat\ndef test_new():\n    assert vat(200) == 42\n"
OUTDATED = "def test_old():\n    assert vat(100) == 19\n"
ZERO = "def test_zero():\n    assert vat(0) == 0\n"


def target(tmp_path, files, score='kind = "tests"\n'):
    config = f'name = "m"\ntask = "Fix it."\neditable = ["**"]\n[score]\n{score}'
    return write_files(tmp_path / "m", {"coldframe.toml": config, **files})


@pytest.fixture
def judged(home, tmp_path):
    def judge(files, change, **score):
        candidate = submitted(home, target(tmp_path, files, **score), change)
        return evidence_of(newest_scoring(home, candidate.id))

    return judge


def test_a_new_test_that_fails_counts_against_the_change(judged):
    own = "from m import vat\ndef test_mine():\n    assert vat(1) == 5\n"
    found = judged({"m.py": OLD, "test_m.py": WANTED}, {"m.py": NEW, "test_more.py": own})
    assert found.verdict == "regressed"
    assert "test_more.py::test_mine failed" in found.guard_failure


def test_a_renamed_test_and_a_new_one_that_passes_change_nothing(judged):
    tests = WANTED + ZERO.replace("zero", "nothing") + "def test_more():\n    pass\n"
    found = judged({"m.py": OLD, "test_m.py": WANTED + ZERO}, {"m.py": NEW, "test_m.py": tests})
    assert (found.verdict, found.score.visible.total) == ("fixed", 2)


def test_a_broken_test_that_is_only_removed_is_a_regression(judged):
    found = judged(
        {"m.py": OLD, "test_m.py": WANTED + OUTDATED}, {"m.py": NEW, "test_m.py": WANTED}
    )
    assert found.reasons[0] == "It breaks 1 pinned case."


def test_a_fix_that_updates_an_outdated_test_is_a_mixed_candidate(sandbox, cli, model, tmp_path):
    model.script = [
        calls("write_file", path="m.py", content=NEW),
        calls("write_file", path="test_m.py", content=WANTED + OUTDATED.replace("19", "21")),
        "Done.",
    ]
    out, _ = cli.run("cycle", target(tmp_path, {"m.py": OLD, "test_m.py": WANTED + OUTDATED}))
    assert "mixed: It rewrites or removes 1 existing test: test_m.py::test_old." in out
    assert "-    assert vat(100) == 19\n    +    assert vat(100) == 21" in out


def test_a_test_that_begins_to_fail_by_itself_costs_no_fix(sandbox, cli, model, tmp_path):
    midnight = time.time() + 15  # the test holds whichever side of it the base runs on
    clock = f"import time\ndef test_today():\n    assert time.time() < {midnight}\n"
    project = target(tmp_path, {"m.py": OLD, "test_m.py": WANTED + clock})

    def after_midnight(request):
        time.sleep(max(0, midnight - time.time()))
        return calls("write_file", path="m.py", content=NEW)

    model.script = [after_midnight, "Done."]
    assert cli.json("cycle", project, "--attempts", "1")["candidate"]["verdict"] == "fixed"


def test_source_may_be_named_like_a_test_and_ids_may_come_from_it(judged):
    tests = (
        "import pytest\nfrom pkg.ab_test import RATES\n"
        "def test_wine():\n    assert RATES['wine'] == 21\n"
        "@pytest.mark.parametrize('kind, rate', RATES.items())\n"
        "def test_each(kind, rate):\n    pass\n"
    )
    table = "RATES = {{'food': 7, 'wine': {}}}\n".format
    files = {"pkg/__init__.py": "", "pkg/ab_test.py": table(19), "tests/test_all.py": tests}
    assert judged(files, {"pkg/ab_test.py": table(21)}).verdict == "fixed"


def test_what_was_skipped_or_never_compiled_is_named(judged):
    skipped = "import pytest\ndef test_fast():\n    pytest.importorskip('fast')\n"
    files = {"m.py": OLD, "fast.c": "int a;\n", "test_m.py": WANTED + skipped}
    found = judged(files, {"m.py": NEW, "fast.c": "this is not C\n"})
    assert found.reasons[0].endswith("and breaks none. fast.c was never compiled.")
    assert "Not counted, as skipped: test_m.py::test_fast." in found.reasons


def test_a_fix_is_not_overfit_because_a_hidden_file_tests_something_else(judged):
    cases = "import pytest, m\n@pytest.mark.parametrize('a', range(3, 9))\ndef test_it(a):\n"
    files = {
        "m.py": "def add(a, b): return a - b\ndef mul(a, b): return a + b\n",
        "test_add.py": cases + "    assert m.add(a, 3) == a + 3\n",
        "test_mul.py": cases + "    assert m.mul(a, 3) == a * 3\n",
    }
    change = {"m.py": files["m.py"].replace("-", "+")}
    assert (
        judged(files, change, score='kind = "tests"\nhidden = ["test_mul.py"]\n').verdict == "fixed"
    )


def test_the_missing_row_of_a_table_is_no_overfit(judged):
    codes = {"Alabama": "AL", "Alaska": "AK", "Arizona": "AZ", "California": "CA"}
    cases = "input,expected,split\n" + "".join(f"{k},{v},visible\n" for k, v in codes.items())
    source = "CODES = {}\ndef code(name):\n    return CODES.get(name)\n".format
    files = {"m.py": source(dict(list(codes.items())[:3])), "cases.csv": cases}
    score = 'entry = "m:code"\ncases = "cases.csv"\n'
    assert judged(files, {"m.py": source(codes)}, score=score).verdict == "fixed"
