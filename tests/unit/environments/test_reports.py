"""Reports of tests, as their runners write them."""

import json

import pytest

from corpus.languages.go import Go
from corpus.languages.junit import read_junit
from corpus.languages.language import Unreadable
from corpus.languages.node import Node
from corpus.languages.rust import Rust
from tests.support.project import snapshot_of

FILES = snapshot_of(
    {
        **dict.fromkeys(["tests/test_a.py", "src/test/java/shop/CartTest.java", "a.test.ts"], ""),
        "go.mod": "module example.com/m\n",
        "cart/cart_test.go": "func TestAdd(t *testing.T) {}\nfunc TestLast(t *testing.T) {}",
        "Cargo.toml": '[package]\nname = "my-cart"',
        "src/lib.rs": "",
        "tests/api.rs": "",
    }
)


def words(results):
    return {name: outcome.word for name, outcome in results}


@pytest.mark.parametrize(
    ("case", "name", "word"),
    [
        ('classname="tests.test_a.Test" name="t[1]">', "tests/test_a.py::Test::t[1]", "passed"),
        ('classname="" name="tests.test_a"><error/>', "tests/test_a.py", "uncollected"),
        (
            'classname="shop.CartTest" name="é"><skipped/>',
            "src/test/java/shop/CartTest.java::é",
            "skipped",
        ),
        ('classname="a.test.ts" name="x &gt; y"><failure/>', "a.test.ts::x > y", "failed"),
        ('classname="c" name="n" file="/work/a.test.ts">', "a.test.ts::all::c::n", "passed"),
        ('name="n" status="notrun">', "all::n", "skipped"),
        ('name="n"><skipped/><failure/>', "all::n", "failed"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_junit(case, name, word, encoding):
    report = (
        f'<testsuites><testsuite name="all"><testcase {case}</testcase></testsuite></testsuites>'
    )
    assert words(read_junit(report.encode(encoding), FILES)) == {name: word}


@pytest.mark.parametrize(
    "report",
    [
        "",
        '<testsuite><testcase name="a"/>',
        "<html/>",
        '<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>',
    ],
)
def test_what_is_no_whole_report_gives_no_result(report):
    with pytest.raises(Unreadable):
        read_junit(report.encode(), FILES)


def test_jests_form_has_files_that_do_not_load():
    read = Node().reporting("npx jest", 60).read
    test = {"ancestorTitles": ["a"], "title": "b", "failureMessages": ["\x1b[2mError: no\x1b[0m"]}
    files = [
        {
            "name": "/work/x.js",
            "status": "failed",
            "assertionResults": [test | {"status": "failed"}],
        },
        {"name": "/work/y.js", "status": "passed", "assertionResults": [test | {"status": "todo"}]},
        {
            "name": "/work/z.js",
            "status": "failed",
            "assertionResults": [],
            "message": "SyntaxError",
        },
    ]
    report = json.dumps({"testResults": files}).encode()
    assert [(name, *outcome[:2]) for name, outcome in read(report, FILES)] == [
        ("x.js::a > b", "failed", "Error: no"),
        ("y.js::a > b", "skipped", ""),
        ("z.js", "uncollected", "SyntaxError"),
    ]
    with pytest.raises(Unreadable, match="cut off"):
        read(report[:-3], FILES)


def go(*events):
    keys = "Action", "Test", "Output"
    lines = (
        {"Package": "example.com/m/cart", **dict(zip(keys, one, strict=False))} for one in events
    )
    output = "\n".join(["go: a remark", *map(json.dumps, lines)]).encode()
    return words(Go().reporting("go test ./...", 60).read(output, FILES))


def test_go_names_each_tests_file_and_a_package_that_did_not_finish():
    ran = ("run", "TestAdd"), ("skip", "TestAdd/one"), ("pass", "TestAdd")
    found = {"cart/cart_test.go::TestAdd": "passed", "cart/cart_test.go::TestAdd/one": "skipped"}
    assert go(*ran, ("pass",)) == found
    unfinished = found | {"cart/cart_test.go": "uncollected"}
    assert go(*ran) == unfinished
    hanging = ("run", "TestLast"), ("output", "TestLast", "panic: test timed out\n"), ("fail",)
    assert go(*ran, *hanging) == unfinished | {"cart/cart_test.go::TestLast": "failed"}


CARGO = """   Compiling my-cart v0.1.0 (/work)
     Running unittests src/lib.rs (/tmp/deps/my_cart-01ab)

running 2 tests
test tests::a - should panic ... ok
test tests::b ... FAILED

failures:

---- tests::b stdout ----
thread 'tests::b' panicked at src/lib.rs:3:5:
too few

failures:
    tests::b

test result: FAILED. 1 passed; 1 failed
   Doc-tests my_cart

running 2 tests
test src/lib.rs - add (line 12) ... ignored
test src/lib.rs - add (line 9) ... ok

test result: ok. 1 passed
"""


def test_cargo_has_examples_without_their_lines_and_programs_that_did_not_finish():
    read = Rust().reporting("cargo test -q", 60).read
    assert [(name, *outcome[:2]) for name, outcome in read(CARGO.encode(), FILES)] == [
        ("src/lib.rs::tests::a", "passed", ""),
        ("src/lib.rs::tests::b", "failed", "too few"),
        ("src/lib.rs::add (example)", "passed", ""),
        ("src/lib.rs::add (example)", "skipped", ""),
    ]
    cut_off = CARGO[: CARGO.index("test tests::b")].encode()
    assert words(read(cut_off, FILES))["src/lib.rs"] == "uncollected"
    error = b'\nerror[E0425]: no\nerror: could not compile `my-cart` (test "api") due to 1 error'
    assert words(read(error, FILES)) == {"tests/api.rs": "uncollected"}
