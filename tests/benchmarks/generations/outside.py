"""Tasks from outside: a sample of HumanEval (OpenAI, MIT licence), as tasks for ZenCode.

ZenCode is told only of calls that the docstring has too. All calls of the problem's test judge it.
"""

import ast
import gzip
import json
import random
import re
import subprocess
import sys
from zipfile import ZipFile

from corpus.casefiles.reading import parse_cases
from tests.benchmarks.releases import DOWNLOADS

_VERSION = "1.0.3"
_SHOWN, _FEWEST_UNSEEN = 2, 2


def outside_cases(size):
    """A larger sample begins with the smaller one."""
    rows = list(filter(None, map(_as_task, _problems())))
    random.Random(0).shuffle(rows)
    return parse_cases("\n".join(map(json.dumps, rows[:size])).encode(), "HumanEval").cases


def _problems():
    if not (wheel := DOWNLOADS / f"human_eval-{_VERSION}-py3-none-any.whl").exists():
        options = ["-q", "--no-deps", "--only-binary=:all:", "-d", DOWNLOADS]
        command = [sys.executable, "-m", "pip", "download", *options, f"human-eval=={_VERSION}"]
        subprocess.run(command, check=True)
    with ZipFile(wheel) as packed:
        lines = gzip.decompress(packed.read("human_eval/data/HumanEval.jsonl.gz")).splitlines()
    return map(json.loads, lines)


def _as_task(problem):
    name, checks = problem["entry_point"], _checks(problem["test"])
    calls = [f"{name}({', '.join(map(repr, check['args']))})" for check in checks]
    shown = {
        call: f"- {call} should return {check['expected']!r}, but raised NotImplementedError"
        for call, check in zip(calls, checks, strict=True)
        if _bare(call) in _bare(problem["prompt"])
    }
    if not shown or len(checks) - len(shown) < _FEWEST_UNSEEN:
        return None
    head = re.search(rf"def ({name}\(.*\))", problem["prompt"])[1]
    lines = [f"{head} is not written yet. It should do what its docstring says.", ""]
    task = {
        "task": "\n".join([*lines, "Failing cases:", *list(shown.values())[:_SHOWN]]),
        "files": {"solution.py": f"{problem['prompt'].strip()}\n    raise NotImplementedError\n"},
        "entry": f"solution:{name}",
    }
    return {"id": problem["task_id"], "split": "visible", "input": task, "expected": checks}


def _checks(test):
    """Empty unless each assertion compares a call with a value, all of them JSON as they stand."""
    found = {}
    for node in ast.walk(ast.parse(test)):
        match node:
            case ast.Assert(test=ast.Constant(True)):
                pass
            case ast.Assert(
                test=ast.Compare(ast.Call(ast.Name("candidate"), args), [ast.Eq()], [value])
            ):
                try:
                    values = list(map(ast.literal_eval, [value, *args]))
                    if json.loads(json.dumps(values)) != values:
                        return []
                except (ValueError, TypeError):
                    return []
                found[repr(values[1:])] = {"args": values[1:], "expected": values[0]}
            case ast.Assert():
                return []
    return list(found.values())


def _bare(text):
    return re.sub(r"\s", "", text).replace('"', "'")
