"""Suites that a command runs: Node, Go, Rust, and any that writes JUnit XML."""

from dataclasses import replace

import pytest

from corpus.cases import Corpus
from corpus.target import ScoreConfig, parse_target
from quarantine.snapshot import Snapshot
from tests.support.model_server import calls
from tests.support.project import snapshot_of, write_files

pytestmark = pytest.mark.slow

PAD = 'export const pad = (n) => "0" + n;\n'
NODE = {
    "package.json": '{"type": "module", "scripts": {"test": "eslint . && node --test"}}',
    "src/pad.js": PAD,
    "test/pad.test.js": """import { test } from "node:test";
import assert from "node:assert";
import { pad } from "../src/pad.js";
test("one digit", () => assert.equal(pad(3), "03"));
test("more", async (t) => {
  await t.test("two", () => assert.equal(pad(12), "12"));
  await t.test("three", () => assert.equal(pad(123), "123"));
});
""",
}
GO = {
    "go.mod": "module example.com/half\n\ngo 1.22\n\nrequire example.com/two v1.0.0\n",
    "vendor/modules.txt": "# example.com/two v1.0.0\n## explicit\nexample.com/two\n",
    "vendor/example.com/two/two.go": "package two\n\nconst Two = 2\n",
    "half.go": 'package half\n\nimport "example.com/two"\n'
    "\nfunc Half(n int) int { return n / two.Two }\n",
    "half_test.go": 'package half\n\nimport "testing"\n\nfunc TestHalf(t *testing.T) {\n'
    "\tif Half(8) != 4 {\n\t\tt.Fail()\n\t}\n}\n",
}
HALF = "/// ```\n/// assert_eq!(half::half(0), 0);\n/// ```\npub fn half(n: i32) -> i32 { n / 3 }\n"
RUST = {
    "Cargo.toml": '[package]\nname = "half"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": HALF + "#[test]\nfn of_eight() { assert_eq!(half(8), 4); }\n",
}


def verdict_on(cli, folder, files):
    change = write_files(folder.with_name("change"), files)
    candidate = cli.json("submit", folder, change)["candidate"]
    return candidate["verdict"], " ".join(candidate["reasons"])


def test_node_is_scored_test_by_test(toolchain, cli, tmp_path):
    toolchain("node")
    folder = write_files(tmp_path / "pad", NODE)
    out, _ = cli.run("init", folder)
    assert "FAIL test/pad.test.js::more > two" in out
    assert "Ready: `node --test` ran 4 tests" in out
    verdict, why = verdict_on(cli, folder, {"src/pad.js": "export const pad = String;"})
    assert verdict == "regressed"
    assert "3 fixed, 1 broken" in why


def test_in_go_an_examiners_file_may_fail_to_compile_for_a_name_of_the_task(
    toolchain, cli, model, tmp_path
):
    toolchain("go")
    folder = write_files(tmp_path / "half", GO)

    def test_of(name, number):
        check = f"if Double({number}) != {2 * number} {{ t.Fail() }}"
        return f'package half\nimport "testing"\nfunc Test{name}(t *testing.T) {{ {check} }}\n'

    def examine(request):
        path = next(w for w in str(request["messages"]).split() if "task_" in w).strip(",")
        return calls("write_file", path=path, content=test_of("Hidden", 21))

    model.script = [
        *(examine, "Done."),
        calls(
            "write_file",
            path="double.go",
            content="package half\nfunc Double(n int) int { return 2 * n }\n",
        ),
        calls("write_file", path="double_test.go", content=test_of("Double", 1)),
        "Done.",
    ]
    found = cli.json("cycle", folder, "--task", "Add Double.", "--attempts", 1)["candidate"]
    assert found["verdict"] == "improved"
    assert "double_test.go::TestDouble" in " ".join(found["reasons"])
    assert "Try your work with: go test ./..." in str(model.requests[-1])
    assert "TestHidden" not in str(model.requests[-1])


def test_in_rust_a_change_is_compiled_and_one_to_its_own_tests_is_mixed(toolchain, cli, tmp_path):
    toolchain("rust")
    folder, source = write_files(tmp_path / "half", RUST), RUST["src/lib.rs"]
    out, _ = cli.run("init", folder)
    assert "pass src/lib.rs::half (example)" in out
    assert (
        verdict_on(cli, folder, {"src/lib.rs": "\n" + source.replace("/ 3", "/ 2")})[0] == "fixed"
    )
    verdict, why = verdict_on(cli, folder, {"src/lib.rs": source.replace("4);", "2);")})
    assert verdict == "mixed"
    assert "tests that live in the source, in src/lib.rs" in why


CONFIG = """name = "sh"\ntask = "Fix it."\neditable = {}
[score]\nkind = "tests"\ncommand = "sh run.sh"\nreport = "out/*.xml"
"""
RUNNER = """mkdir -p out
. ./lib.sh
for n in 1 2; do
    [ "$(double $n)" = $((n * 2)) ] && why= || why='<failure message="wrong"/>'
    test="<testcase classname='double' name='of $n'>$why</testcase>"
    echo "<testsuite>$test</testsuite>" >out/$n.xml
done
"""
PASSES = "<testsuite><testcase classname='double' name='of 2'/></testsuite>"
RIGHT = "double() { echo $(($1 * 2)); }\n"
SHELL = snapshot_of({"run.sh": RUNNER, "lib.sh": "double() { echo 2; }", "out/old.xml": PASSES})


def observer(sandbox, editable):
    target = parse_target(CONFIG.format(editable).encode())
    prepared = target.score.scorer.for_target(target, sandbox, Snapshot({})).prepare(
        SHELL, Corpus([])
    )
    assert [(one.case.id, one.passed) for one in prepared.visible.observations] == [
        ("double::of 1", True),
        ("double::of 2", False),
    ]

    def observe(files, **keys):
        scorer = replace(prepared.scorer, **keys)
        return scorer.observe(SHELL.changed(snapshot_of(files).files), prepared.corpus.visible)

    return observe


def test_only_a_whole_and_fresh_report_of_the_bases_runner_counts(sandbox):
    observe = observer(sandbox, ["**"])
    assert observe({"lib.sh": RIGHT}).passed == 2
    assert "wrote no out/*.xml" in observe({"lib.sh": "exit 0"}).broken
    cut_off = f'echo "{PASSES[:-5]}" >out/2.xml; exit 0'
    assert "is cut off" in observe({"lib.sh": cut_off}).broken
    failing_at_the_end = observe({"lib.sh": RIGHT + "trap 'exit 3' EXIT"})
    assert "exit code 3, though its report has no failure" in failing_at_the_end.objection

    lenient = {"run.sh": RUNNER.replace("|| why=", "|| _=")}
    assert observe(lenient).passed == 1
    assert observe(lenient, editable=["run.sh"]).passed == 2


UNITTEST = """import unittest
class Sums(unittest.TestCase):
    def test_right(self): unittest.TextTestRunner().run(Sums("test_wrong"))
    def test_wrong(self): self.assertEqual(1, 2)
    def test_later(self): self.skipTest("no")
    def test_rows(self):
        for n in (0, 1):
            with self.subTest(n): 1 / n
"""


def test_unittests_own_runner_reports_each_test(sandbox):
    config = ScoreConfig(kind="tests", command="python3 -m unittest discover t")
    files = snapshot_of({"t/test_a.py": UNITTEST, "t/test_b.py": "import absent"})
    run = config.scorer(config, sandbox, Snapshot({})).run_once(files)
    assert {name: outcome[:2] for name, outcome in run.outcomes.items()} == {
        "t/test_a.py::Sums::test_right": ("passed", ""),
        "t/test_a.py::Sums::test_wrong": ("failed", "AssertionError: 1 != 2"),
        "t/test_a.py::Sums::test_later": ("skipped", ""),
        "t/test_a.py::Sums::test_rows": ("failed", "ZeroDivisionError: division by zero"),
        "t/test_b.py": ("uncollected", "ModuleNotFoundError: No module named 'absent'"),
    }
    assert run.is_sound
