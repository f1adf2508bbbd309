"""The tasks that ZenCode is scored on, and what the model that improves it reads of them."""

import re
from collections import Counter
from itertools import product

import pytest

from corpus.casefiles.reading import parse_cases
from corpus.cases import Case
from corpus.scorer import Observation
from corpus.stats.chance import FIRST_LEVEL, sign_test
from quarantine.snapshot import sha256
from supervisor.targets.built_in import shipped_files
from supervisor.targets.scorers.traces import Trace, grouped

TASKS = shipped_files("zencode")["tasks.jsonl"]
CORPUS = parse_cases(TASKS, "tasks.jsonl")


def test_the_tasks_are_those_that_the_generations_were_measured_on():
    assert sha256(TASKS).startswith("77f4baddeb01f2ef")


def test_half_of_each_family_is_hidden():
    visible, hidden = (Counter(c.group for c in side) for side in (CORPUS.visible, CORPUS.hidden))
    assert (visible, len(hidden), hidden.total()) == (hidden, 6, 80)


def test_no_hidden_task_is_a_near_copy_of_a_visible_one():
    """By their words, but for those that the wording of a family repeats."""
    words = {
        case.id: set(re.findall(r"[a-z_]\w+", f"{task['task']} {' '.join(task['files'].values())}"))
        for case in CORPUS.cases
        for task in case.args
    }
    usual = {
        word for word, n in Counter(w for one in words.values() for w in one).items() if n > 20
    }
    for visible, hidden in product(CORPUS.visible, CORPUS.hidden):
        one, other = words[visible.id] - usual, words[hidden.id] - usual
        assert len(one & other) < len(one | other) / 2, (visible.id, hidden.id)


@pytest.mark.parametrize(("broken", "fixed"), [(0, 5), (2, 10), (5, 15), (10, 22)])
def test_the_manual_names_the_least_gain_that_counts(broken, fixed):
    assert sign_test(fixed, broken) <= FIRST_LEVEL < sign_test(fixed - 1, broken)


def failure(name, group, way):
    case = Case(name, [], [], None, "visible", group=group)
    return Observation(case, 0, f"{way} (tools style, done)", f"trace of {name}")


def test_failures_are_grouped_and_each_kind_gets_a_trace_before_any_gets_two():
    failures = [failure("odd", "edit", "left code that does not load")]
    failures += [failure(f"find-{n}", "find", "changed nothing") for n in range(3)]
    failures += [failure("both", "two-files", "changed nothing")]
    assert grouped(failures, 3).split("\n\n") == [
        "## In 4 tasks it changed nothing (3 find, 1 two-files)",
        "### find-0\ntrace of find-0",
        "### both\ntrace of both",
        "## In 1 task it left code that does not load (1 edit)",
        "### odd\ntrace of odd",
    ]


def test_a_long_trace_keeps_its_task_and_its_end():
    trace = Trace()
    trace.record("message", "Fix it.")
    for _ in range(50):
        trace.record("reply", "la " * 5000, reply={"calls": [], "cut_off": True})
    trace.record("check", "f() returned 3")
    text = str(trace)
    assert text.startswith("[task] Fix it.\n[model, cut off and so withheld] la la")
    assert (text.endswith("[check] f() returned 3"), len(text) < 2500) == (True, True)
