import json

from corpus.casefiles.reading import parse_cases
from corpus.scorers.program import ProgramScorer
from corpus.target import ScoreConfig
from tests.support.project import snapshot_of

SCRIPT = """case "$1" in
  hang) sleep 600 ;;
  flood) yes ;;
  fail) echo why >&2; exit 3 ;;
  *) printf '%s|' "$@"; tr a-z A-Z ;;
esac"""


def observe(sandbox, cases, name="c.jsonl", **keys):
    config = ScoreConfig(kind="program", **{"command": "sh run.sh", "case_timeout": 1} | keys)
    text = cases if isinstance(cases, str) else "\n".join(map(json.dumps, cases))
    corpus = parse_cases(text.encode(), name, config)
    return ProgramScorer(config, sandbox).observe(snapshot_of({"run.sh": SCRIPT}), corpus.cases)


def test_arguments_input_output_and_exit_code_each_count(sandbox):
    cases = [
        {"args": ["a b", "$x"], "input": "hi\n", "expected": "a b|$x|HI"},
        {"args": ["hang"], "expected": ""},
        {"args": ["flood"], "expected": ""},
        {"args": ["fail"], "exit": 3},
        {"args": ["fail", 2], "expected": ""},
        {"stdin": "x", "stdout": "|x"},
    ]
    assert [(one.passed, one.outcome) for one in observe(sandbox, cases).observations] == [
        (True, "printed 'a b|$x|HI\\n' and exited with 0"),
        (False, "did not finish within 1 s"),
        (False, "printed more than 1 MB"),
        (True, "printed '' and exited with 3, saying 'why'"),
        (False, "printed '' and exited with 3, saying 'why'"),
        (False, "printed '|X' and exited with 0"),
    ]


def test_a_table_gives_a_program_its_text_unchanged(sandbox):
    table = "Args,Expected,Exit code\n007 '1.50 x',007|1.50 x|,\nfail,,3\n"
    assert observe(sandbox, table, "c.csv").passed == 2


def test_the_build_runs_first_and_its_failure_is_no_score(sandbox):
    cases = [{"input": "a", "expected": "|A"}]
    assert observe(sandbox, cases, build="cp run.sh built", command="sh built").passed == 1
    assert (
        "build failed (exit code 2): no" in observe(sandbox, cases, build="echo no; exit 2").broken
    )
