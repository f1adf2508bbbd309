"""Run the examiner's tests on a candidate. Only the verdict and the person see the result."""

from functools import partial

from corpus.cases import Case
from corpus.examined import Examined, ExaminerTest
from corpus.parallel import side_by_side
from corpus.scorer import Scorer
from corpus.scorers.shared.examiners_tests import RUNS, code_of
from quarantine.snapshot import File, Snapshot
from supervisor.store.tables.core import Examination


def run_examination(
    row: Examination, scorer: Scorer, base: Snapshot, candidate: Snapshot
) -> Examined:
    """On the base too, which may have moved on. A test passes only if it does so in every run."""
    own_tests = scorer.own_tests(candidate)
    examined = Examined(task=row.task, model=row.model, trouble=row.trouble, own_tests=own_tests)
    if not row.tests:
        return examined
    file = File(row.source.encode())
    cases = [Case(name, [name], None, None, "hidden", group=row.path) for name in row.tests]
    run = partial(scorer.run_tests, tests=Snapshot({row.path: file}), cases=cases)
    batches = side_by_side(*(partial(run, one) for one in (base, *[candidate] * RUNS)))
    for before, *after in zip(*(batch.observations for batch in batches), strict=True):
        worst, name = min(after, key=lambda one: one.value), before.case.id
        examined.tests.append(
            ExaminerTest(
                id=name,
                code=code_of(name, file),
                failed_before=not (before.passed or batches[0].broken),
                passes=worst.passed,
                outcome=worst.outcome,
                dismissed=row.dismissed.get(name, ""),
                revealed=name in row.revealed,
            )
        )
    return examined
