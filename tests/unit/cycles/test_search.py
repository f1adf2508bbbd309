"""What the search tries next, and what it makes of two attempts."""

import threading

import pytest
from sqlmodel import select

from supervisor.cycles import search
from supervisor.cycles.blend import blends
from supervisor.cycles.plan import attempts_of
from supervisor.store.tables.core import Attempt, CycleRow
from tests.support.machine import containers
from tests.support.model_server import HANG, fence, says
from tests.support.project import HALF, RIGHT, WORSE, WRONG, snapshot_of

RUN = CycleRow(base="base", base_passed=1, visible_cases=8)


def tried(bits, style="fence", tokens=100, flaw=None, number=1):
    facts = {"passed": bits.count("1"), "passing": f"{int(bits, 2):x}", "snapshot": bits}
    return Attempt(number=number, style=style, tokens=tokens, flaw=flaw, seconds=1, **facts)


def test_rivals_pass_different_cases():
    attempts = [tried("1100"), tried("1110"), tried("0111", flaw="guard"), tried("0001")]
    assert search.rivals(RUN, attempts) == ["1110", "0001"]


def test_tokens_go_to_the_style_that_finds_something_new():
    assert search.repair_or_rewrite(RUN, []) == "rewrite"
    assert search.repair_or_rewrite(RUN, [tried("0", "rewrite")]) == "fence"
    finding = [tried("0", "rewrite"), tried("11"), tried("101")]
    assert search.repair_or_rewrite(RUN, finding) == "fence"
    repeating = [tried("0", "rewrite"), *[tried("11")] * 3]
    assert search.repair_or_rewrite(RUN, repeating) == "rewrite"


def test_an_attempt_that_was_cut_short_gets_its_number_again():
    assert search.next_number([tried("1", number=n) for n in (1, 4)], under_way=[2]) == 3


def test_a_budget_of_tokens_ends_even_if_nothing_is_spent():
    run = CycleRow(base_passed=1, visible_cases=8, max_tokens=250)
    assert not search.is_over(run, [tried("1")] * 2)
    assert search.is_over(run, [tried("1")] * 3)
    assert search.is_over(run, [tried("1", tokens=0)] * 3)


def test_a_blend_is_both_changes_or_else_one_part_that_parses():
    def blended(*versions):
        found = blends(*(snapshot_of({"a.py": code}) for code in versions))
        return [one.files["a.py"].data.decode() for one in found]

    assert blended("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n")[0] == "A\nb\nC\n"
    assert blended("a\n", "b\n", "c\nd\n") == ["c\nb\n"]
    assert blended("a\n", "b\n", "if c:\n    d\n") == []


@pytest.mark.usefixtures("sandbox")
class TestInACycle:
    def test_attempts_that_fix_different_cases_are_blended_for_no_tokens(self, cli, model, project):
        (project / "shout.py").write_text("def shout(text):\n    pass\n    return text\n")
        cases = [("a", "A"), (" 1", "1"), ("2 ", "2"), (" b", "B")]
        lines = [f'{{"input": "{a}", "expected": "{b}", "split": "visible"}}\n' for a, b in cases]
        (project / "cases.jsonl").write_text("".join(lines))
        model.script = [
            fence("def shout(text):\n    text = text.strip()\n    pass\n    return text\n"),
            fence("def shout(text):\n    pass\n    return text.upper()\n"),
        ]
        result = cli.json("cycle", project, COLDFRAME_STYLE="fence")["candidate"]
        assert (result["score"]["visible"]["passed"], len(model.requests)) == (4, 2)

    def test_a_tiny_model_also_writes_the_function_unseen(self, cli, model, project):
        (project / "shout.py").write_text(f"LOUD = True\n{WRONG}")
        usage = {"prompt_tokens": 90, "completion_tokens": 10}
        model.script = [says(fence(HALF), usage=usage)]
        _, err = cli.run("cycle", project, "--model", "small-1b", "--tokens", 200)
        first, second = (request["messages"][-1]["content"] for request in model.requests)
        assert "function shout(text). Trim the text" in first
        assert "return text" not in first
        assert f"LOUD = True\n{HALF}" in second
        assert "The attempts took 200 tokens" in err

    def test_attempts_side_by_side_end_when_one_succeeds(
        self, cli, model, project, home, sandbox, spares
    ):
        together = threading.Barrier(3, timeout=120)
        replies = {1: HANG, 2: fence(WORSE), 3: fence(RIGHT)}

        def reply(request):
            if (number := request["seed"] // 1000 % 1000) in replies:
                together.wait()
            return replies.get(number, HANG)

        model.script = [reply]
        settings = {"COLDFRAME_STYLE": "fence", "COLDFRAME_PARALLEL_ATTEMPTS": "3"}
        assert cli.json("cycle", project, **settings)["candidate"]["verdict"] == "improved"
        run = home.first(select(CycleRow))
        assert {attempt.number for attempt in attempts_of(home, run.id)} - {2} == {3}
        assert containers(sandbox.engine, run.id) == []
