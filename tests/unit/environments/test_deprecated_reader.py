"""`declared_packages`, which programs for the first release import."""

import pytest

from corpus._deprecated.dependencies import declared_packages
from corpus.errors import CorpusError
from corpus.target import parse_target
from tests.support.project import CONFIG, snapshot_of

TESTS = 'name = "t"\ntask = "t"\neditable = ["a"]\n[score]\nkind = "tests"\n'
PYPROJECT = """[project]
name = "my-app"
version = "1.2"
dependencies = ["a>=1"]
optional-dependencies = { test = ["b", "My_App[fast]"], fast = ["c"], docs = ["no"] }
[dependency-groups]
test = ["d", { include-group = "shared" }]
shared = ["e"]
dev = ["no"]
"""


def declared(files, config=TESTS):
    return declared_packages(parse_target(config.encode()), snapshot_of(files))


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"pyproject.toml": PYPROJECT}, "a>=1 b c d e"),
        (
            {
                "requirements.txt": "a==1 \\\n --hash=0 #\n-r sub/b.txt\n-e .",
                "sub/b.txt": "b\n-r ../requirements.txt",
                "requirements-dev.txt": "c",
            },
            "a==1 b c",
        ),
        (
            {"setup.cfg": "[options]\ninstall_requires =\n a\n[options.extras_require]\ntests = b"},
            "a b",
        ),
        (
            {
                "setup.py": "NEEDS = ['a']\n"
                "setup(install_requires=NEEDS, tests_require=['b'], x=open(0))"
            },
            "a b",
        ),
        ({"tox.ini": "[testenv]\ndeps =\n a\n py27: no\n"}, "a"),
        (
            {
                "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\na = "^1.2"\n'
                '[tool.poetry.group.dev.dependencies]\nb = "*"'
            },
            "a==1.*,>=1.2 b",
        ),
        ({"pytest.ini": "[pytest]\naddopts = -q\n  --cov=app\n"}, "pytest-cov"),
    ],
    ids=["pyproject", "requirements", "setup.cfg", "setup.py", "tox", "poetry", "plugin"],
)
def test_dependencies_are_read_with_their_test_groups(files, wanted):
    assert declared(files).packages.requirements == tuple(wanted.split())


@pytest.mark.parametrize(
    "files",
    [
        {"setup.py": "setup(install_requires='one\\n# why\\ntwo')"},
        {"setup.py": "setup(extras_require={'test': 'one'}, tests_require='two')"},
        {"pyproject.toml": '[project]\ndependencies = "one"\n[dependency-groups]\ntest = "two"'},
    ],
)
def test_a_text_in_place_of_a_list_is_read_by_lines_and_not_by_letters(files):
    found = declared(files)
    assert (found.packages.requirements, found.left_out) == (("one", "two"), [])


@pytest.mark.parametrize(
    ("rule", "held"),
    [("^1.2.3", "1"), ("^0.2.3", "0.2"), ("^0.0.3", "0.0.3"), ("^0.0", "0.0"), ("~1.2.3", "1.2")],
)
def test_poetrys_ranges_hold_the_numbers_that_poetry_holds(rule, held):
    found = declared({"pyproject.toml": f'[tool.poetry.dependencies]\na = "{rule}"'})
    assert found.packages.requirements == (f"a=={held}.*,>={rule[1:]}",)


def test_a_warning_or_an_error_names_the_file_that_has_the_line():
    files = {"setup.py": "setup()", "requirements.txt": "b"}
    toml = '[project]\ndependencies = ["a @ file:///x"]\noptional-dependencies.test = [{}]'
    found = declared(files | {"pyproject.toml": toml.format('"c @ file:///y"')})
    assert [line.partition(":")[0] for line in found.left_out] == ["pyproject.toml"] * 2
    with pytest.raises(CorpusError, match=r"in pyproject\.toml are not written as expected"):
        declared(files | {"pyproject.toml": toml.format(7)})


def test_a_target_takes_only_what_it_needs_or_names():
    files = {"pyproject.toml": PYPROJECT, "other.txt": "z"}
    assert declared(files, CONFIG).packages.requirements == ("a>=1",)
    named = TESTS + '[sandbox]\ndependencies = ["other.txt"]\npackages = ["y"]\n'
    assert declared(files, named).packages.requirements == ("y", "z")
    with pytest.raises(CorpusError, match=r"no other\.txt"):
        declared({}, named)


def test_addresses_are_left_out_with_a_warning_that_holds_no_password():
    found = declared({"requirements.txt": "-i https://me:secret@example.invalid\na @ file:///x\nb"})
    assert (found.packages.requirements, len(found.left_out)) == (("b",), 2)
    assert "secret" not in str(found.left_out)
