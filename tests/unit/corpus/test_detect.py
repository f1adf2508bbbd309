"""What `coldframe init` proposes for a project."""

import json
import tomllib

import pytest

from corpus.casefiles.signature import signature_of
from corpus.errors import CorpusError
from corpus.project.detect import detect
from corpus.project.draft import InitOptions
from corpus.project.sandbox_only import suspects
from corpus.scorers.shared.suite import Outcome, SuiteRun, steady_cases
from quarantine.snapshot import take_snapshot
from tests.support.project import write_files

TEST = {"tests/test_a.py": "def test_a(): pass"}


@pytest.mark.parametrize(
    ("files", "hints", "editable", "score"),
    [
        (
            {
                "src/a/__init__.py": "",
                "docs/conf.py": "",
                "tests/data/x.csv": "a,result\n1,2",
                **TEST,
            },
            {},
            ["src/**"],
            {"kind": "tests"},
        ),
        (
            {"a/b.py": "", "a/tests/test_b.py": "", "setup.py": ""},
            {},
            ["a/*.py"],
            {"kind": "tests"},
        ),
        (
            {"a.py": "", **TEST},
            {"aim": "coverage"},
            ["tests/**"],
            {"kind": "metric", "metric": "coverage"},
        ),
        (
            {"a.py": "", "bench.py": "", **TEST},
            {"aim": "time"},
            ["a.py"],
            {"kind": "metric", "metric": "time", "command": "python3 bench.py"},
        ),
        (
            {"a.py": "def add(x, y): ...\ndef neg(x): ...", "sums.csv": "Y;X;Sum\n1;2;3"},
            {},
            ["a.py"],
            {
                "kind": "function",
                "entry": "a:add",
                "cases": "sums.csv",
                "args": ["X", "Y"],
                "expected": "Sum",
            },
        ),
        (
            {
                "a.py": "@dataclass\nclass P:\n x: int\n y: int\ndef f(text) -> P: ...",
                "p.tsv": "Raw\tX\tY\na\t1\t2",
            },
            {},
            ["a.py"],
            {
                "kind": "function",
                "entry": "a:f",
                "cases": "p.tsv",
                "args": ["Raw"],
                "expected": ["X", "Y"],
            },
        ),
        (
            {"a.py": "def f(a, b): ...", "cases.jsonl": '{"args": [1, 2], "expected": 3}'},
            {},
            ["a.py"],
            {"kind": "function", "entry": "a:f", "cases": "cases.jsonl"},
        ),
        (
            {"w.pl": "", "c.csv": "args,input,expected\n-l,a,1"},
            {"command": "perl w.pl"},
            ["w.pl"],
            {"kind": "program", "command": "perl w.pl", "cases": "c.csv"},
        ),
    ],
    ids=["src", "tests inside", "coverage", "time", "by name", "record", "jsonl", "program"],
)
def test_what_is_proposed(tmp_path, files, hints, editable, score):
    folder = write_files(tmp_path / "my app-1.0", files)
    config = tomllib.loads(detect(folder, take_snapshot(folder), InitOptions(**hints)).text)
    assert (config["name"], config["editable"], config["score"]) == ("my-app", editable, score)


def test_a_benchmark_with_a_space_in_its_name_is_quoted(tmp_path):
    folder = write_files(tmp_path / "p", {"a.py": "", "bench copy.py": "", **TEST})
    proposal = detect(folder, take_snapshot(folder), InitOptions(aim="time"))
    assert proposal.score["command"] == "python3 'bench copy.py'"


def test_a_project_with_nothing_to_score_by_is_told_what_to_bring(tmp_path):
    with pytest.raises(CorpusError, match="no tests or cases"):
        detect(tmp_path, take_snapshot(write_files(tmp_path, {"a.py": ""})), InitOptions())


def test_the_persons_own_last_run_tells_what_fails_only_in_the_sandbox(tmp_path):
    base = take_snapshot(write_files(tmp_path, {"a.py": ""}))
    missing = Outcome("failed", "FileNotFoundError")
    run = SuiteRun(None, {"here": missing, "there too": missing, "plain": Outcome("failed")})
    failures = run.batch(steady_cases([run])[0]).failures

    def found():
        return {one.test: one.is_certain for one in suspects(failures, tmp_path, base)}

    assert found() == {"here": False, "there too": False}
    cache = {"nodeids": json.dumps(list(run.outcomes)), "lastfailed": '{"there too": true}'}
    write_files(tmp_path / ".pytest_cache/v/cache", cache)
    assert found() == {"here": True, "plain": False}


def test_an_async_function_is_found_with_its_annotations(tmp_path):
    files = {"m.py": "async def twice(n: int): ...", "cases.csv": "n,expected\n1,2\n"}
    base = take_snapshot(write_files(tmp_path, files))
    assert detect(tmp_path, base, InitOptions()).score["entry"] == "m:twice"
    assert signature_of("m:twice", base).takes == [{"number"}]
