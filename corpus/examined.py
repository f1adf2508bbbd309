"""What the examiner's tests say of a candidate, and how that bears on its verdict."""

from dataclasses import replace

from pydantic import BaseModel

from corpus.text import count, some
from corpus.verdict import Judgement, Verdict


class ExaminerTest(BaseModel):
    id: str
    code: str
    failed_before: bool
    passes: bool
    outcome: str  # on the candidate, in words
    dismissed: str = ""  # the person's reason
    revealed: bool = False  # to the coder, so it is no longer hidden

    @property
    def name(self) -> str:
        return self.id.partition("::")[2] or self.id

    @property
    def function(self) -> str:
        return self.name.partition("[")[0]

    @property
    def objects(self) -> bool:
        return not (self.passes or self.dismissed)


class Examined(BaseModel):
    task: str
    model: str
    tests: list[ExaminerTest] = []
    trouble: str = ""  # why none of them fails on the base
    own_tests: list[str] = []  # of the change: they fail on the base, and pass now

    @property
    def hidden(self) -> list[ExaminerTest]:
        return [test for test in self.tests if not (test.dismissed or test.revealed)]

    @property
    def failing(self) -> list[ExaminerTest]:
        return [test for test in self.tests if test.objects]

    @property
    def functions(self) -> dict[str, list[ExaminerTest]]:
        """One may have many parameters. Those that fail come first."""
        found: dict[str, list[ExaminerTest]] = {}
        for test in sorted(self.tests, key=lambda test: not test.objects):
            found.setdefault(test.function, []).append(test)
        return found


def with_examiner(judgement: Judgement, examined: Examined) -> Judgement:
    """An examiner can be wrong, so its failing test is `mixed` and never `regressed`."""
    tests, own, verdict = examined.tests, examined.own_tests, judgement.verdict
    if not verdict.can_apply:
        return judgement
    mended = [test for test in tests if test.failed_before and test.passes and not test.dismissed]
    confirming = [test for test in mended if not test.revealed]
    dismissed = list(dict.fromkeys(test.function for test in tests if test.dismissed))
    failing = [test.function for test in examined.failing]
    tally = (
        f"Of the examiner's {count(len(tests), 'test')}, {len(mended)} failed before and "
        f"{'passes' if len(mended) == 1 else 'pass'} now, and {len(failing) or 'none'} "
        f"{'fail' if failing[1:] else 'fails'}."
    )
    facts = [
        tally if tests else "",
        examined.trouble and f"The examiner could not reproduce the problem: {examined.trouble}.",
        f"You dismissed {some(dismissed)}." if dismissed else "",
        f"It adds {count(len(own), 'test')} that the base fails: {some(own, 1)}." if own else "",
    ]
    facts = list(filter(None, facts))
    counts = judgement.reasons[verdict == Verdict.UNCHANGED :]
    if verdict in (Verdict.REGRESSED, Verdict.MIXED) or (
        verdict == Verdict.OVERFIT and not failing
    ):
        return replace(judgement, reasons=[*judgement.reasons, *facts])
    if failing:
        names = some(list(dict.fromkeys(failing)), 2)
        headline = f"It fails {count(len(failing), 'test')} of the examiner's: {names}."
        return replace(judgement, verdict=Verdict.MIXED, reasons=[headline, *facts, *counts])
    if verdict == Verdict.FIXED:  # its reasons say that nothing confirms the fix
        counts = [judgement.reasons[0].partition(",")[0].rstrip(".") + "."]
    if confirming and not dismissed:
        return replace(judgement, verdict=Verdict.IMPROVED, reasons=[*facts, *counts])
    if mended or own or verdict != Verdict.UNCHANGED:
        why = (
            "a test of the examiner's was dismissed" if dismissed else "no hidden test confirms it"
        )
        headline = f"Tests that failed now pass and nothing broke, but {why}."
        return replace(judgement, verdict=Verdict.FIXED, reasons=[headline, *facts, *counts])
    return replace(judgement, reasons=["No test shows that it does the task.", *facts, *counts])
