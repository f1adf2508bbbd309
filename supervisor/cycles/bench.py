"""A sandbox and a basis, put together to score snapshots."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from corpus.errors import CorpusError
from corpus.function import FunctionScorer
from corpus.guard import guard_failure
from corpus.scorer import Batch, Score, Scorer
from quarantine.snapshot import Snapshot
from sandbox.engine import find_engine
from sandbox.image import prepare_image
from sandbox.sandbox import Sandbox
from supervisor.progress import Progress
from supervisor.settings import Settings
from supervisor.store.basis import Basis
from supervisor.store.tables import new_id


@contextmanager
def open_sandbox(settings: Settings, progress: Progress, label: str = "") -> Iterator[Sandbox]:
    """A sandbox whose limits were seen to hold. Raises SandboxError: there is no other way."""
    progress.doing("Preparing the sandbox")
    with find_engine(settings.docker_host) as engine:
        image = prepare_image(
            engine, settings.image, pull=settings.pull, cache=settings.cache, say=progress.say
        )
        sandbox = Sandbox(engine, image, label=label or new_id(), should_stop=progress.should_stop)
        sandbox.sweep()
        sandbox.verify()
        yield sandbox


class VisibleBench:
    """All that the search may know. It is not given the hidden cases."""

    def __init__(self, basis: Basis, sandbox: Sandbox) -> None:
        self.target, self.base, self.sandbox = basis.target, basis.base, sandbox
        self.scorer: Scorer = FunctionScorer(basis.target.score, sandbox)
        self._cases = basis.corpus.visible
        self._batches: dict[str, Batch] = {}
        self._guards: dict[str, str | None] = {}

    def observe(self, snapshot: Snapshot) -> Batch:
        if snapshot.hash not in self._batches:
            self._batches[snapshot.hash] = self.scorer.observe(snapshot, self._cases)
        return self._batches[snapshot.hash]

    def guard_failure(self, snapshot: Snapshot) -> str | None:
        if snapshot.hash not in self._guards:
            self._guards[snapshot.hash] = guard_failure(self.target.score, snapshot, self.sandbox)
        return self._guards[snapshot.hash]

    def baseline(self) -> Batch:
        """Raises CorpusError unless today's source runs and passes its guard."""
        batch = _must_run(self.observe(self.base))
        if failure := self.guard_failure(self.base):
            raise CorpusError(
                f"The guard does not pass on today's source: {failure}",
                "Correct `guard` in coldframe.toml, or set COLDFRAME_IMAGE to an image that has "
                "what it needs.",
            )
        return batch


class Bench:
    """Both splits, each in a container of its own."""

    def __init__(self, basis: Basis, sandbox: Sandbox) -> None:
        self.basis = basis
        self.visible = VisibleBench(basis, sandbox)

    def score(self, snapshot: Snapshot) -> Score:
        visible = self.visible.observe(snapshot)
        return Score(visible, self.visible.scorer.observe(snapshot, self.basis.corpus.hidden))

    @cached_property
    def base_score(self) -> Score:
        score = self.score(self.basis.base)
        return Score(_must_run(score.visible), _must_run(score.hidden))


def _must_run(batch: Batch) -> Batch:
    if batch.broken:
        raise CorpusError(
            f"Today's source cannot be scored: {batch.broken}.",
            "Check `entry` and `batch_timeout` in coldframe.toml. If the code imports a package, "
            "set COLDFRAME_IMAGE to an image that has it.",
        )
    return batch
