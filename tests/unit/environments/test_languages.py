"""Each language's tests: how they run, where new ones go, and when a change has edited them."""

import json
from pathlib import Path

import pytest

from corpus.errors import CorpusError
from corpus.languages import language_for
from corpus.languages.node import Node
from corpus.project.detect import detect
from corpus.project.draft import InitOptions
from corpus.scorers.shared.examiners_tests import code_of, with_only
from corpus.scorers.shared.rewritten import edits_of, inline_edits
from corpus.target import parse_target
from quarantine.snapshot import File
from tests.support.project import snapshot_of


def drafted(files, **options):
    text = detect(Path("/nowhere/shop"), snapshot_of(files), InitOptions(**options)).text
    return parse_target(text.encode())


@pytest.mark.parametrize(
    ("scripts", "command"),
    [
        ({"test": "eslint . && npm run unit", "unit": "c8 --100 node --test"}, "node --test"),
        ({"test": "TZ=UTC vitest --coverage"}, "TZ=UTC vitest run"),
        ({"pretest": "tsc", "test": "tsc --noEmit; jest -c jest.json"}, "tsc && jest -c jest.json"),
        ({"test": "nyc --reporter=text mocha test/"}, "mocha test/"),
        ({"test": "a-wrapper"}, "vitest run"),
    ],
)
def test_nodes_command_is_the_runners_step_of_the_test_script(scripts, command):
    files = {"package.json": "\ufeff" + json.dumps({"scripts": scripts}), "lib/a.js": ""}
    target = drafted(files | {"test/a.js": "import 'vitest'", "jest.config.js": "", "b.js": ""})
    assert (target.score.command, sorted(target.editable)) == (command, ["b.js", "lib/**"])


@pytest.mark.parametrize(
    ("more", "command"),
    [
        ({"tox.ini": "coverage run -m unittest discover {toxinidir}/t {posargs}"}, "discover t"),
        ({"README.md": "`python -m unittest discover`, or pytest"}, None),
        ({"README.md": "python -m unittest tests.test_one"}, None),
        ({}, None),
    ],
)
def test_a_project_without_pytest_keeps_the_command_that_it_documents(more, command):
    target = drafted({"a.py": "", "t/test_a.py": "import unittest"} | more)
    assert target.score.command == (f"python3 -m unittest {command}" if command else "")


def test_an_unknown_runner_needs_a_command_and_its_report():
    files = {"package.json": '{"scripts": {"test": "tap"}}', "a.js": "", "test.js": ""}
    with pytest.raises(CorpusError, match="does not know the runner"):
        drafted(files)
    with pytest.raises(CorpusError, match="cannot tell the results of `npm test`"):
        drafted(files, command="npm test")
    assert drafted(files, command="npm test", report="r.xml").score.report == "r.xml"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (
            {"go.mod": "", "a.go": "", "a_test.go": "", "tools/test_x.py": "import pytest"},
            "go test ./...",
        ),
        (
            {"Cargo.toml": "[workspace]", "src/lib.rs": "#[test] fn a() {}"},
            "cargo test --workspace",
        ),
        (
            {
                "setup.py": "",
                "a.py": "",
                "tests/test_a.py": "",
                "package.json": "{}",
                "a.test.js": "",
            },
            "",
        ),
    ],
)
def test_the_language_is_that_of_the_projects_tests(files, command):
    assert drafted(files).score.command == command


@pytest.mark.parametrize(
    ("command", "tests", "new"),
    [
        ("jest", ["src/a.spec.ts", "src/b.spec.ts", "c.test.js"], "src/new.spec.ts"),
        ("node --test", ["test.js"], "new.test.js"),
        ("node --test", ["test/a.mjs", "test/fixtures/b.js"], "test/new.mjs"),
        ("go test", ["cart/a_test.go"], "cart/new_test.go"),
        ("cargo test", ["src/lib.rs"], "tests/new.rs"),
        ("mvn test", ["src/test/CartTest.java"], "src/test/newTest.java"),
    ],
)
def test_a_new_file_of_tests_is_named_like_the_others(command, tests, new):
    base = snapshot_of(dict.fromkeys(tests, ""))
    assert language_for(command, base).new_test_file(base, "new") == new


def changed(path, text, old, new):
    assert old in text
    return snapshot_of({path: text}), snapshot_of({path: text.replace(old, new)})


RUST = """/// ```
/// assert_eq!(half(2), 1);
/// ```
pub fn half(n: i32) -> i32 { n / 3 }

#[cfg(test)]
mod tests {
    const BRACE: &str = "}"; // }
    #[test]
    fn eight() { assert_eq!(super::half(8), 4); }
}

fn after() -> i32 { 1 }
"""
DOCTEST = 'def half(n):\n    """\n    >>> half(8)\n    4\n    """\n    return n // 3\n'


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "is_edited"),
    [
        ("a.rs", RUST, "n / 3", "n / 2", False),
        ("a.rs", RUST, "{ 1 }", "{ 2 }", False),
        ("a.rs", RUST, "\n", "\r\n", False),
        ("a.rs", RUST, "fn after", "/// ```\n/// after();\n/// ```\nfn after", False),
        ("a.rs", RUST, "(8), 4", "(8), 2", True),
        ("a.rs", RUST, "#[test]", "#[test] #[ignore]", True),
        ("a.rs", RUST, "(2), 1", "(2), 0", True),
        ("a.rs", RUST, "fn after", "#[cfg(not(test))]\nfn after", True),
        ("a.ts", "a()\nif (import.meta.vitest) {\n  it('b', c)\n}\n", "'b', c", "'b', d", True),
        ("a.py", DOCTEST, "// 3", "// 2", False),
        ("a.py", DOCTEST, "    4\n", "    2\n", True),
    ],
)
def test_tests_inside_a_source_file(path, text, old, new, is_edited):
    assert inline_edits(*changed(path, text, old, new), [path]) == [path] * is_edited


JS = """import { a } from "./a.js";

test("first (", () => {
  expect(a(1)).toBe(1);
});

it('second', () => expect(a(2)).toBe(2));
"""


@pytest.mark.parametrize(
    ("old", "new", "is_rewritten"),
    [
        ("{ a }", "{ a, b }", False),
        ("it(", "test('third', () => {});\nit(", False),
        ("toBe(1);", "toBe(1);\n  expect(a(0)).toBe(0);", False),
        ("toBe(1)", "toBe(7)", True),
        ("it(", "it.skip(", True),
        ("it('second', () => expect(a(2)).toBe(2));", "", True),
    ],
)
def test_a_test_in_another_language_is_rewritten_when_it_loses_a_line(old, new, is_rewritten):
    assert edits_of(*changed("a.test.js", JS, old, new)).rewritten == ["a.test.js"] * is_rewritten


def test_an_examiners_test_in_another_language_is_shown_and_dropped_alone():
    file, second = File(JS.encode()), "a.test.js::group > second"
    assert code_of(second, file) == "it('second', () => expect(a(2)).toBe(2));"
    kept = with_only([], ["a.test.js::first ("], "a.test.js", file)
    assert list(Node().blocks(Node.test_start, "a.js", kept)) == [code_of(second, file)]


@pytest.mark.parametrize(("new", "is_rewritten"), [("(1, 2), (5, 6),", False), ("(1, 3),", True)])
def test_a_table_of_parameters_may_be_a_tuple(new, is_rewritten):
    text = '@parametrize(("a", "b"), ((1, 2), (3, 4)))\ndef test_it(a, b): pass'
    assert bool(edits_of(*changed("test_a.py", text, "(1, 2),", new)).rewritten) == is_rewritten
