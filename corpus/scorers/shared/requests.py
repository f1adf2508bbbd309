"""What the search asks of a task in words, since no visible test stands for it yet."""

from collections.abc import Sequence
from dataclasses import replace

from corpus.cases import Case
from corpus.project.layout import changelogs
from corpus.scorer import Batch, Observation, Scorer
from quarantine.paths import matches
from quarantine.snapshot import Snapshot

_CHANGE = "Do the task in the source, and keep the tests passing."
_TEST = "Add a test that fails without your change, and passes with it."


def with_requests(
    batch: Batch, scorer: Scorer, base: Snapshot, snapshot: Snapshot, editable: Sequence[str]
) -> Batch:
    """Its pinned cases, and one case for each request. Tests that fail today are not its job."""
    others = {*scorer.test_files(base), *scorer.test_files(snapshot), *changelogs(base)}
    is_changed = any(path not in others for path in snapshot.changes_from(base))
    met = {_CHANGE: is_changed}
    new = scorer.new_tests(base, "new")
    if any(matches(path, editable) for path in scorer.test_files(base) or [new.path]):
        met[f"{_TEST} {new.advice}".strip()] = is_changed and bool(scorer.own_tests(snapshot))
    requests = [
        Observation(Case(w, [], None, None, "visible"), is_met, w) for w, is_met in met.items()
    ]
    pinned = [one for one in batch.observations if one.case.pinned]
    return replace(batch, observations=[*pinned, *requests])
