import pytest

from corpus.cases import Case
from corpus.check import Finding
from corpus.checks.shared.copying import copied_cases, literals
from corpus.scorer import Batch, Observation, Score
from corpus.scorers.shared.failures import objection_to
from corpus.verdict import Comparison, Judgement, Verdict, judge, with_findings
from quarantine.snapshot import File, Snapshot


def batch(marks):
    """+ passes and - fails; P and p do the same for a pinned case."""
    cases = [
        Case(str(n), [n], 0, None, "visible", pinned=mark in "Pp") for n, mark in enumerate(marks)
    ]
    return Batch(
        [Observation(case, mark in "+P", "") for case, mark in zip(cases, marks, strict=True)]
    )


def score(text):
    return Score(*map(batch, text.split("|")))


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ("--|--", "+-|+-", "improved"),
        ("--|--", "--|+-", "improved"),
        ("--|+--", "++|-++", "mixed"),
        ("--|" + "+" * 9 + "-" * 10, "--|" + "-" * 9 + "+" * 10, "mixed"),
        ("--|+" + "-" * 10, "--|-" + "+" * 10, "improved"),
        ("--|+-", "+-|-+", "mixed"),
        ("+-|--", "--|++", "regressed"),
        ("--|+-", "++|--", "regressed"),
        ("--|P--", "++|p++", "regressed"),
        ("------|------", "++++++|------", "overfit"),
        ("------|------", "+-----|------", "fixed"),
        ("------|++++++", "++++++|++++++", "fixed"),
        ("------|", "++++++|", "fixed"),
        ("+--|++", "-++|++", "unchanged"),
        ("+-|+-", "+-|-+", "unchanged"),
        ("+-|+-", "+-|+-", "unchanged"),
    ],
)
def test_the_first_verdict_that_fits(before, after, verdict):
    assert judge(score(before), score(after), guard_failure=None, copied=[]).verdict == verdict


def test_the_guard_and_a_broken_batch_outweigh_any_gain():
    before, after = score("--|--"), score("++|++")
    assert judge(before, after, guard_failure="`x` failed", copied=[]).verdict == "regressed"
    broken = Score(after.visible, Batch(before.hidden.observations, "too slow"))
    assert judge(before, broken, guard_failure="`x` failed", copied=[]).verdict == "broken"


def test_copying_turns_fixed_into_overfit():
    before, after = score("--|++"), score("+-|++")
    copied = [before.visible.observations[0].case]
    assert judge(before, after, guard_failure=None, copied=copied).verdict == "overfit"


@pytest.mark.parametrize(
    ("scored", "asked", "verdict", "headline"),
    [
        ("improved", ["mixed", "regressed"], "regressed", "regressed!"),
        ("fixed", ["overfit", "mixed"], "mixed", "mixed! Not all ran."),
        ("improved", ["overfit"], "improved", "Scores. Not all ran."),
        ("unchanged", ["mixed"], "unchanged", "Scores. Not all ran."),
        ("broken", ["regressed"], "broken", "Scores."),
    ],
)
def test_a_finding_can_only_make_a_verdict_worse(scored, asked, verdict, headline):
    findings = [Finding(limit="Not all ran."), *(Finding(title=f"{v}!", verdict=v) for v in asked)]
    found = with_findings(Judgement(Verdict(scored), ["Scores."]), findings)
    assert (found.verdict, found.reasons[0]) == (verdict, headline)


def test_the_headline_is_the_count_on_unseen_cases():
    before, after = score("-|" + "-" * 50), score("+|" + "+" * 12 + "-" * 38)
    assert (
        judge(before, after, guard_failure=None, copied=[]).reasons[0]
        == "12 fixed, 0 broken on 50 unseen cases."
    )
    assert Comparison.between(before.hidden, after.hidden).interval() == pytest.approx(
        (0.110, 0.351), abs=0.001
    )


@pytest.mark.parametrize(
    ("pairs", "path", "code", "count"),
    [
        ([("Hello World", "hello-world")], "m.py", "t = {'Hello World': 'hello-world'}", 1),
        ([([3, -1, 20], 3)], "m.py", "if x == (3, -1, 20): y = 3", 1),
        ([(1, 1)], "m.py", f"x = [{'9' * 400} + 1j]", 0),
        ([(17, 4), (23, 5), (99, 8)], "m.py", "t = {17: 4, 23: 5, 99: 8}", 3),
        ([("Hello World", "hw")], "t.json", '{"Hello World": "hw"}', 1),
        ([("Hello World", "hw")], "m.py", "# 'Hello World' gives 'hw'", 0),
        ([("", ""), (0, 1)], "m.py", "y = '' if x == '' else 1 if x == 0 else x", 0),
        (
            [("yes", True), ("on", True), ("1", True)],
            "m.py",
            "y = x in ('yes', 'on', '1') or True",
            0,
        ),
    ],
)
def test_copied_cases_are_told_from_honest_constants(pairs, path, code, count):
    cases = [Case("", [given], expected, None, "visible") for given, expected in pairs]
    assert len(copied_cases(cases, Snapshot({}), Snapshot({path: File(code.encode())}))) == count


@pytest.mark.parametrize("path", ["m.py", "t.json"])
def test_nesting_does_not_multiply_a_files_literals(path):
    code = f'{"[" * 90}"{"x" * 1000}"{"]" * 90}'
    found = list(literals(Snapshot({path: File(code.encode())}), path))
    assert (len(found), found[0], found[-1]) == (9, code, f'"{"x" * 1000}"')


@pytest.mark.timeout(60)
def test_a_huge_f_string_is_searched_as_text():
    code = f"x = 'an answer', f'{'{a}' * 300_000}'"
    assert '"an answer"' in literals(Snapshot({"m.py": File(code.encode())}), "m.py")


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ("-|-----", "+|+++++", "improved"),
        ("-|-----", "+|++++-", "unchanged"),
        ("-|+-----", "+|-+++++", "unchanged"),
        ("------|+", "++++++|+", "unchanged"),
        ("+|++", "-|--", "unchanged"),
        ("+|+++++", "+|-----", "regressed"),
    ],
)
def test_a_noisy_scorer_needs_more_than_luck_would_give(before, after, verdict):
    judged = judge(score(before), score(after), guard_failure=None, copied=[], noisy=True)
    assert judged.verdict == verdict


def test_a_headline_names_the_guard_only_if_the_guard_failed():
    def headline(failure):
        return judge(score("-|-"), score("+|+"), guard_failure=failure, copied=[]).reasons[0]

    assert headline("`make` failed.\nOutput") == "The guard `make` failed."
    assert headline(objection_to(batch("-").failures)) == "Not every new test passes."
