"""What the search tries next, and what it makes of two attempts."""

from supervisor.cycles import search
from supervisor.cycles.blend import blends
from supervisor.store.tables.core import Attempt, CycleRow
from tests.support.project import snapshot_of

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
