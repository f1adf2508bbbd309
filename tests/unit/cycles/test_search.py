"""What the search tries next, and what it makes of two attempts."""

from corpus.scorer import Batch
from supervisor.cycles import search
from supervisor.cycles.attempt import ALL_THINKING, CUT_OFF, CUT_SHORT
from supervisor.cycles.blend import blends
from supervisor.store.tables.core import Attempt, CycleRow
from supervisor.targets.recent_batches import RecentBatches
from tests.support.project import snapshot_of

RUN = CycleRow(base="base", base_passed=1, visible_cases=8)


def tried(bits, style="fence", tokens=100, flaw=None, number=1):
    facts = {"passed": bits.count("1"), "passing": f"{int(bits, 2):x}", "snapshot": bits}
    return Attempt(number=number, style=style, tokens=tokens, flaw=flaw, seconds=1, **facts)


def starts_of(*results):
    """Where each attempt starts, and the next, if they pass these cases in turn."""
    attempts = []
    for number, bits in enumerate(results, 1):
        attempts.append(tried(bits, number=number))
        attempts[-1].parent = search.next_start(RUN, attempts[:-1])
    return [*(one.parent for one in attempts), search.next_start(RUN, attempts)]


def test_attempts_build_on_the_best_for_as_long_as_it_gains():
    assert starts_of("11", "111", "0", "1111") == ["base", "11", "111", "111", "1111"]


def test_a_stalled_search_gives_every_other_attempt_to_a_branch_while_that_gains():
    best = "11111"
    starts = starts_of(best, "0", "0", "11", "0", "111", "0", "101", "0", "111111")
    assert starts[1:3] + starts[4:10:2] == [best] * 5
    assert starts[3::2] == ["base", "11", "111", "base"]
    assert starts[-1] == "111111"


def test_a_stalled_task_of_a_goal_branches_from_where_the_goal_began():
    stalled = [tried("0", number=1), tried("0", number=2)]
    assert [search.next_start(RUN, stalled[:n], "origin") for n in (1, 2)] == ["base", "origin"]


def test_attempts_repeat_when_a_change_passes_just_the_cases_that_another_did():
    assert search.is_repeating(RUN, [tried("110"), tried("0"), tried("110")])
    assert not search.is_repeating(RUN, [tried("110"), tried("011")])
    assert not search.is_repeating(RUN, [tried("110", flaw="it fails the guard"), tried("110")])
    assert not search.is_repeating(RUN, [])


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


def test_an_attempt_that_was_cut_short_uses_up_tokens_but_no_attempt():
    short = [tried("0", flaw=CUT_SHORT)] * 3
    assert not search.is_over(CycleRow(base_passed=1, visible_cases=8, max_attempts=1), short)
    assert search.is_over(CycleRow(base_passed=1, visible_cases=8, max_tokens=300), short)


def test_a_night_in_which_every_attempt_fails_alike_ends_and_names_the_cause():
    alike = [tried("0", flaw="it fails the guard")] * 12
    assert search.is_over(RUN, alike)
    assert "In 12 of 12: it fails the guard" in search.why_no_candidate(RUN, alike)[0]
    for others in (alike[1:], [tried("0"), *alike], [tried("0")] * 12):
        assert not search.is_over(RUN, others)
    assert "REPLY_TOKENS" in search.model_fault(RUN, [tried("0", flaw=ALL_THINKING)] * 3)[1]
    assert not search.model_fault(RUN, [tried("0", flaw=CUT_OFF)] * 3)  # a tiny model rambles


def test_old_results_are_forgotten_but_not_those_that_the_search_needs():
    batches, observed = RecentBatches(), []

    def score(*keys):
        for key in keys:
            batches.get(key, lambda key=key: observed.append(key) or Batch([None] * 4000))

    score("best", "a", "b", "c", "a")
    batches.trim({"best"})
    score("best", "a", "b", "c")
    assert observed == ["best", "a", "b", "c", "b"]


def test_a_blend_is_both_changes_or_else_one_part_that_parses():
    def blended(*versions):
        found = blends(*(snapshot_of({"a.py": code}) for code in versions))
        return [one.files["a.py"].data.decode() for one in found]

    assert blended("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n")[0] == "A\nb\nC\n"
    assert blended("a\n", "b\n", "c\nd\n") == ["c\nb\n"]
    assert blended("a\n", "b\n", "if c:\n    d\n") == []
