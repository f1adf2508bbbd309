"""What `init` tells a suite, and what it says of one that cannot run."""

import pytest

from corpus.cases import Case
from corpus.inside.suite import Limit
from corpus.project import layout, python_suites
from corpus.project.draft import Draft
from corpus.project.readiness import cannot_run, lacks_in, skipped_for, uncollected
from corpus.scorer import Batch, Observation
from tests.support.project import snapshot_of, write_files

BASE = snapshot_of({"shop/a.py": "", "tox.ini": "[testenv:x]\ndeps =\n  freezegun>=1\n  PyJWT\n"})


@pytest.mark.parametrize(
    ("error", "lack"),
    [
        ("No module named 'yaml'", ("packages", "yaml", False)),
        ("No module named 'freezegun'", ("packages", "freezegun", True)),
        ("No module named 'jwt'", ("packages", "PyJWT", True)),
        ("No module named 'shop.new'", None),
        ("fixture 'mocker' not found", ("packages", "pytest-mock", True)),
        ("subprocess.py:1: No such file or directory: 'git'", ("toolchain", "git", True)),
        ("sh: 1: ffmpeg: not found", ("toolchain", "ffmpeg", False)),
        ("No such file or directory: '/work/data/a.pem'", ("include", "data/a.pem", False)),
        ("No such file or directory: 'data/never.txt'", None),
        ("but settings are not configured", ("env", "DJANGO_SETTINGS_MODULE", False)),
        ("Cannot find module 'left-pad'", ("package.json", "left-pad", False)),
        ("Cannot find module './new.js'", None),
        ("assert 1 == 2", None),
    ],
)
def test_what_an_error_says_is_missing(tmp_path, error, lack):
    found = lacks_in(error, write_files(tmp_path, {"data/a.pem": ""}), BASE)
    assert [(one.key, one.value, one.is_sure) for one in found] == [lack] * bool(lack)


def test_a_suite_that_cannot_be_collected_is_not_ready(tmp_path):
    case = Case("test_a.py", [], None, None, "visible")
    unloaded = Observation(case, 0, "could not be collected: SyntaxError")
    [whole] = uncollected(Batch([unloaded]))
    [part] = uncollected(Batch([unloaded, Observation(case, 1, "passed")]))
    assert (bool(whole.remedy), part.remedy, part.cases) == (True, "", ["test_a.py: SyntaxError"])
    problem, remedy = cannot_run("conftest.py: No module named 'yaml'", tmp_path, BASE)
    assert problem.startswith("Not ready")
    assert '`packages = ["yaml"]` under [sandbox]' in remedy


def test_django_gets_the_settings_of_the_tests_and_unittest_its_own_rules():
    files = {
        "site/manage.py": 'environ.setdefault("DJANGO_SETTINGS_MODULE", "conf.live")',
        "Makefile": "test:\n\tmanage.py test --settings=conf.testing",
        "site/conf/live.py": "",
        "site/conf/testing.py": "",
        "site/notes/tests.py": "class Notes(TestCase):\n    def test_it(self): pass",
    }
    python_suites.for_django(draft := Draft("tests", {}, {}), snapshot_of(files))
    python_suites.for_unittest(draft, snapshot_of(files))
    env = {"DJANGO_SETTINGS_MODULE": "conf.testing", "PYTHONPATH": "/work/site"}
    assert draft.sandbox == {"packages": ["pytest-django"], "env": env}
    rules = ["python_files=test*.py *_test.py", "python_classes=", "python_functions="]
    assert draft.score["options"][1::2] == rules


def test_a_helper_is_no_benchmark():
    files = {
        "benchmarks/a_helper.py": "def repeat(f): pass\nprint(1)",
        "benchmarks/b_library.py": "def idle(): pass",
        "benchmarks/cart.py": "from a_helper import repeat\nrepeat(int)",
    }
    assert layout.runnable_benchmarks(snapshot_of(files)) == ["benchmarks/cart.py"]


def test_patience_ends_with_the_first_test_that_hangs_and_grows_with_slow_ones():
    limit = Limit({"adapt": True, "timeout": 60})
    assert limit.of("a[1]") == 20
    limit.hanging.add("a")
    assert (limit.of("a[2]"), limit.of("b")) == (1, 4)
    limit.slowest = 3
    assert limit.of("a[2]") == 15


def test_an_extras_package_is_added_if_tests_are_skipped_for_it():
    extras = '[project.optional-dependencies]\ncrypto = ["cryptography>=3"]\ndocs = ["sphinx"]'
    found = skipped_for(
        "Requires cryptography. Not on Windows", snapshot_of({"pyproject.toml": extras})
    )
    assert [one.value for one in found] == ["cryptography"]


def test_settings_that_pytest_cannot_read_are_to_be_corrected(tmp_path):
    why = "the test suite does not load: ERROR: /work/pyproject.toml: Expected ']'"
    assert cannot_run(why, tmp_path, snapshot_of({}))[1].startswith("Correct that place in pyproj")


@pytest.mark.parametrize("manifest", ["[project", "project = 1", "[project]\nname = 1"])
def test_a_pyproject_that_cannot_be_read_has_no_extras(manifest):
    assert list(skipped_for("Requires rich", snapshot_of({"pyproject.toml": manifest}))) == []
