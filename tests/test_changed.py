"""`make test-changed` finds the tests that a change touches."""

import pytest

from tests.changed import ROOT, changed_since, reach_of_the_checkout
from tests.support.project import git, make_checkout, write_files
from tests.support.reach import Reach

SOURCES = {
    "shop/__init__.py": "",
    "shop/cli.py": "def pay():\n import shop.till\ndef show():\n from shop import pages",
    "shop/till.py": "from shop.prices import add_up",
    "shop/prices.py": "",
    "shop/pages.py": "",
    "shop/stock.py": "",
    "tests/conftest.py": "from shop import stock\ndef shelf(): stock.fill()",
    "tests/support/carts.py": "from shop.prices import add_up\ndef full(): add_up()\ndef bare(): 0",
    "tests/test_one.py": """
from tests.support.carts import bare, full
def test_command(cli): cli.run("pay")
def test_page(cli): cli.run("show")
def test_helper(): full()
def test_other_helper(): bare()
def test_script(): python("from shop.till import ring")
def test_docs(page): read(f"guide/{page}.md")
class TestClass:
    def test_fixture(self, shelf): ...
""",
    "tests/test_two.py": "pytestmark = usefixtures('shelf')\ndef test_marked(): ...",
    "tests/test_three.py": "@fixture(autouse=True)\ndef _full(shelf): ...\ndef test_autouse(): ...",
}
COMMANDS = {"pay": ["shop/cli.py::pay"], "show": ["shop/cli.py::show"]}


@pytest.mark.parametrize(
    ("path", "tests"),
    [
        ("shop/prices.py", "test_command test_helper test_script"),
        ("shop/pages.py", "test_page"),
        ("shop/templates/page.html", "test_command test_page test_helper test_script"),
        ("tests/support/carts.py", "test_helper test_other_helper"),
        ("tests/test_two.py", "test_marked"),
        ("guide/start.md", "test_docs"),
        ("LICENSE", ""),
    ],
)
def test_a_file_touches_the_tests_that_reach_it_and_no_others(path, tests):
    found = Reach(SOURCES, COMMANDS).tests_of(path)
    assert [test.partition("::")[2] for test in found] == tests.split()


def test_a_fixture_counts_however_it_is_asked_for():
    found = {test.partition("::")[2] for test in Reach(SOURCES, COMMANDS).tests_of("shop/stock.py")}
    assert found >= {"TestClass", "test_marked", "test_autouse"}


def test_in_this_checkout_every_test_file_is_known_and_a_change_touches_only_some():
    reach = reach_of_the_checkout()

    def files(*parts):
        return {test.partition("::")[0] for test in reach.tests_of("/".join(parts))}

    every = {f"tests/{file.name}" for file in ROOT.glob("tests/test_*.py")}
    assert files("pyproject.toml") == every
    assert {"tests/test_docs.py"} <= files("docs", "commands.md") < every
    assert "tests/test_sandbox_contract.py" in files("sandbox", "inside", "boot.py")
    assert "tests/test_github.py" in files("supervisor", "goals", "github.py")
    assert "tests/test_verdict.py" not in files("supervisor", "goals", "github.py")


def test_a_change_is_what_the_branch_added_committed_or_not(tmp_path):
    names = ("kept", "committed", "edited", "renamed", "theirs")
    root = make_checkout(write_files(tmp_path / "checkout", {name: name for name in names}))
    git(root, "branch", "ours")
    write_files(root, {"theirs": "new"})
    git(root, "commit", "-qam", "Theirs")
    git(root, "tag", "base")
    git(root, "checkout", "-q", "ours")
    write_files(root, {"committed": "new"})
    git(root, "commit", "-qam", "Ours")
    git(root, "mv", "renamed", "moved")
    write_files(root, {"edited": "new", "un tracked": ""})
    assert changed_since("base", root) == ["committed", "edited", "moved", "renamed", "un tracked"]
    with pytest.raises(SystemExit, match="BASE=HEAD~1"):
        changed_since("nowhere", root)
