"""A sandbox and a basis, put together to score snapshots."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

from corpus.errors import CorpusError
from corpus.function import FunctionScorer
from corpus.guard import guard_failure
from corpus.scorer import Batch, Score, Scorer
from quarantine.snapshot import Snapshot
from sandbox.engine import find_engine
from sandbox.image import prepare_image
from sandbox.sandbox import Sandbox
from supervisor.cycles.agent_scorer import AgentScorer
from supervisor.models.choice import choose_model
from supervisor.models.pool import ModelPool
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


@contextmanager
def open_bench(
    settings: Settings, basis: Basis, progress: Progress, models: ModelPool, label: str = ""
) -> Iterator["Bench"]:
    _ = basis.corpus  # a bad case line is an error before the engine is started
    config = basis.target.score
    with open_sandbox(settings, progress, label) as sandbox:
        scorer: Callable[[Sandbox], Scorer] = partial(FunctionScorer, config)
        if config.kind == "agent":
            choice = choose_model(settings, settings.scoring_model, example=True)
            progress.say(f"Scoring model: {choice}")
            scorer = partial(AgentScorer, config, choice=choice, models=models, progress=progress)
        yield Bench(basis, VisibleBench(basis, sandbox, scorer))


class VisibleBench:
    """All that the search may know. It keeps none of the hidden cases."""

    def __init__(self, basis: Basis, sandbox: Sandbox, scorer: Callable[[Sandbox], Scorer]) -> None:
        self.target, self.base, self.sandbox = basis.target, basis.base, sandbox
        self._scorer = scorer
        self._cases = basis.corpus.visible
        self._batches: dict[str, Batch] = {}
        self._guards: dict[str, str | None] = {}

    @property
    def scorer(self) -> Scorer:
        return self._scorer(self.sandbox)

    def stopping_on(self, should_stop: Callable[[], bool]) -> "VisibleBench":
        """The same bench, sharing what it has scored, under another stop flag."""
        other = copy(self)
        other.sandbox = replace(self.sandbox, should_stop=should_stop)
        return other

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

    def __init__(self, basis: Basis, visible: VisibleBench) -> None:
        self.basis, self.visible = basis, visible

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
