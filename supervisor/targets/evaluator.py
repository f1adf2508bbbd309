"""A sandbox, a scorer and a target's state, put together to score snapshots."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

from corpus.behaviour.calls import Call
from corpus.behaviour.compare import BehaviourCheck
from corpus.behaviour.report import CALLS, Example
from corpus.cases import Corpus
from corpus.errors import CorpusError
from corpus.guard import GuardRun, run_guard
from corpus.scorer import Batch, Prepared, Score, Scorer
from corpus.scorers.shared.requests import with_requests
from corpus.stats.flaky import without_flaky_losses
from corpus.stats.screening import screened
from quarantine.snapshot import Snapshot, sha256
from sandbox.engine import find_engine
from sandbox.image import prepare_image
from sandbox.limits import Limits
from sandbox.sandbox import Sandbox
from supervisor.models.choice import as_scorer
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.settings import Settings
from supervisor.store.home import Home
from supervisor.store.tables.core import new_id
from supervisor.targets.images import Recipe, recipe_of
from supervisor.targets.recent_batches import RecentBatches
from supervisor.targets.registry import packages_warning
from supervisor.targets.scorers.agent import AgentScorer
from supervisor.targets.scorers.model import ModelScorer
from supervisor.targets.scorers.prompt import PromptScorer
from supervisor.targets.state import TargetState
from zencode.workspace import Workspace

_WITH_A_MODEL: tuple[type[ModelScorer], ...] = (AgentScorer, PromptScorer)
_PACKAGES = (
    "If a package is missing, add it to the project's requirements, or to `packages` under "
    "[sandbox], and run `coldframe init` again."
)


@contextmanager
def open_sandbox(
    settings: Settings, progress: Progress, label: str = "", state: TargetState | None = None
) -> Iterator[Sandbox]:
    """A sandbox whose limits were seen to hold. Raises SandboxError: there is no other way."""
    progress.doing("Preparing the sandbox")
    recipe = recipe_of(state, settings) if state else Recipe(settings.image)
    limits = state.target.sandbox.limits if state else Limits()
    with find_engine(settings.docker_host) as engine:
        image = prepare_image(
            engine, recipe.image, pull=settings.pull, cache=settings.cache, say=progress.say
        )
        sandbox = Sandbox(engine, image, limits, label or new_id(), progress.should_stop)
        sandbox.sweep()
        if recipe.adds_anything:
            sandbox.verify()
            progress.doing("Preparing the target's image")
            image = recipe.build(
                sandbox, settings, progress.say, state.base.files if state else None
            )
        # Only a cycle has pauses to start containers in. Any other work would just pay for them.
        keep = settings.spare_containers if label else 0
        with replace(sandbox, image=image).with_spares(keep, min(keep, 2)) as warm:
            if not recipe.adds_anything:
                warm.verify()
            yield replace(warm, env=state.target.sandbox.env if state else {})


@contextmanager
def open_evaluator(
    settings: Settings, state: TargetState, progress: Progress, models: ModelPool, label: str = ""
) -> Iterator["Evaluator"]:
    corpus = state.corpus  # a bad case line is an error before the engine is started
    with open_sandbox(settings, progress, label, state) as sandbox:
        scorer = scorer_for(state, sandbox, settings, progress, models)
        progress.doing("Running today's source")
        began, prepared = time.monotonic(), scorer.prepare(state.base, corpus)
        yield Evaluator(state, prepared, settings.behaviour_calls, time.monotonic() - began)


class VisibleEvaluator:
    """All that the search may know. It runs none of the hidden cases."""

    def __init__(self, state: TargetState, prepared: Prepared, calls: int = CALLS) -> None:
        self.target, self.base, self.scorer = state.target, state.base, prepared.scorer
        self._rules, self._command, self.is_in_words = state.rules, self.scorer.test_command, False
        self._cases = prepared.corpus.visible
        self._batches, self._excused = RecentBatches(), RecentBatches()
        if observed := prepared.visible:
            self._batches.get(self.base.hash, lambda: observed)
        self._guards: dict[str, GuardRun] = {}
        self.behaviour = BehaviourCheck(state.base, self._cases, calls)
        self._differences: dict[str, list[Example]] = {}

    @property
    def sandbox(self) -> Sandbox:
        return self.scorer.sandbox

    def workspace(self, start: Snapshot, editable: Sequence[str] = ()) -> Workspace:
        rules = self._rules
        return Workspace(start, editable or rules.editable, rules.withheld, self._command)

    def stopping_on(self, should_stop: Callable[[], bool]) -> "VisibleEvaluator":
        """The same evaluator, sharing what it has scored, under another stop flag."""
        other = copy(self)
        other.scorer = replace(self.scorer, sandbox=replace(self.sandbox, should_stop=should_stop))
        return other

    def for_task(
        self, text: str, start: Snapshot, scorer: Scorer | None = None
    ) -> "VisibleEvaluator":
        """With another task and base. Another scorer gets only the cases that pass on `start`."""
        other = copy(self)
        other.target, other.base = self.target.model_copy(update={"task": text}), start
        other._excused = RecentBatches()
        if scorer:
            other.scorer, other._batches = scorer, RecentBatches()
            other._cases = [o.case for o in self.observe(start).observations if o.passed]
        return other

    def for_words(self, task: str) -> "VisibleEvaluator":
        """For a task in words, where no visible case need fail yet."""
        other = self.for_task(task, self.base)
        other.is_in_words = self.scorer.traits.examinable
        return other

    def first_run(self, snapshot: Snapshot) -> Batch:
        return self._batches.get(snapshot.hash, lambda: self.scorer.recall(snapshot, self._cases))

    def fresh_run(self, snapshot: Snapshot) -> Batch:
        """For a verdict, which takes no kept result and no run that screening cut short."""
        batch = self.first_run(snapshot)
        return batch if batch.is_fresh else self.scorer.recall(snapshot, self._cases, afresh=True)

    def screen(self, snapshot: Snapshot, rival: Snapshot) -> None:
        """With a costly scorer, end the first run of `snapshot` once it is losing to `rival`."""
        if self.scorer.costly:
            recall, theirs = partial(self.scorer.recall, snapshot), self.first_run(rival)
            self._batches.get(snapshot.hash, lambda: screened(recall, theirs, snapshot.hash))

    def observe(self, snapshot: Snapshot) -> Batch:
        """The first run, in which a flaky case is not held against the change."""

        def excused() -> Batch:
            runs = self.base, self.first_run(self.base), snapshot, self.first_run(snapshot)
            batch = without_flaky_losses(self.scorer, *runs)
            if self.is_in_words:
                batch = with_requests(batch, self.scorer, self.base, snapshot, self._rules.editable)
            return batch

        return self._excused.get(snapshot.hash, excused)

    def trim(self, needed: Sequence[Snapshot]) -> None:
        """Forget the oldest results, but for these and the base's."""
        hashes = {snapshot.hash for snapshot in (self.behaviour.base, self.base, *needed)}
        self._batches.trim(hashes)
        self._excused.trim(hashes)

    def guard(self, snapshot: Snapshot) -> GuardRun:
        if snapshot.hash not in self._guards:
            config, base = self.target.score, self.behaviour.base
            self._guards[snapshot.hash] = run_guard(config, snapshot, self.sandbox, base)
        return self._guards[snapshot.hash]

    def guard_failure(self, snapshot: Snapshot) -> str | None:
        return self.first_run(snapshot).objection or self.guard(snapshot).failure

    def differences(self, snapshot: Snapshot) -> list[Example]:
        """Where behaviour must stay, and `snapshot` gains: the calls that now end otherwise."""
        is_gain = self.observe(snapshot).score > self.observe(self.base).score
        if self.scorer.keeps_behaviour and is_gain and snapshot.hash not in self._differences:
            found = self.behaviour.compare(self.scorer, snapshot, 0, self.differing_calls())
            self._differences[snapshot.hash] = found.examples if found else []
        return self._differences.get(snapshot.hash, [])

    def differing_calls(self) -> list[Call]:
        """Of every snapshot so far, the newest first."""
        found = reversed(list(self._differences.values()))
        return [tuple(one.statements) for examples in found for one in examples]

    def baseline(self) -> Batch:
        """Raises CorpusError unless today's source runs and passes its guard."""
        batch = _must_run(self.observe(self.base))
        if failure := self.guard_failure(self.base):
            raise CorpusError(
                f"The guard does not pass on today's source: {failure}",
                f"Correct `guard` in coldframe.toml. {_PACKAGES}",
            )
        return batch


class Evaluator:
    """Both splits, each in a container of its own."""

    def __init__(
        self, state: TargetState, prepared: Prepared, calls: int = CALLS, seconds: float = 0
    ) -> None:
        self.seconds = seconds  # that preparing took
        self.state, self.corpus, self.flaky = state, prepared.corpus, prepared.flaky
        self.visible = VisibleEvaluator(state, prepared, calls)

    def score(self, snapshot: Snapshot) -> Score:
        visible, cases = self.visible.fresh_run(snapshot), self.corpus.hidden
        return Score(visible, self.visible.scorer.observe(snapshot, cases) if cases else Batch([]))

    @cached_property
    def base_score(self) -> Score:
        score = self.score(self.state.base)
        visible, twin = _must_run(score.visible), self._twin and self._twin.visible
        return Score(visible, _must_run(twin or score.hidden))

    @property
    def twin(self) -> Scorer | None:
        """What measures a metric's hidden twin."""
        return self._twin.scorer if self._twin else None

    @property
    def hidden_set(self) -> str | None:
        """Names what a verdict consults that the search does not."""
        if command := self.state.target.score.hidden_command:
            return sha256(command.encode() + self.state.cases)
        return self.corpus.hidden_hash if self.corpus.hidden else None

    @cached_property
    def _twin(self) -> Prepared | None:
        twin = self.visible.scorer.twin(self.state.hidden_files)
        return twin.prepare(self.state.base, Corpus([])) if twin else None


def scorer_for(
    state: TargetState, sandbox: Sandbox, settings: Settings, progress: Progress, models: ModelPool
) -> Scorer:
    config = state.target.score
    for scorer in _WITH_A_MODEL:
        if issubclass(scorer, config.scorer):
            own = as_scorer(settings)
            choice, pool = scorer.choose(own), models if own is settings else models.beside(own)
            progress.say(f"Scoring model: {choice}")
            price = settings.prices.get(choice.name)
            return scorer(config, sandbox, choice, pool, progress, price=price, settings=settings)
    return config.scorer.for_target(state.target, sandbox, state.hidden_files)


def _must_run(batch: Batch) -> Batch:
    if batch.broken:
        raise CorpusError(
            f"Today's source cannot be scored: {batch.broken.rstrip('.')}.",
            f"Check [score] in coldframe.toml; `batch_timeout` there allows more time. {_PACKAGES}",
        )
    return batch


@contextmanager
def evaluator_for(home: Home, state: TargetState, progress: Progress) -> Iterator[Evaluator]:
    if warning := packages_warning(state):
        progress.warn(warning)
    with (
        ModelPool(home.settings, progress) as models,
        open_evaluator(home.settings, state, progress, models) as evaluator,
    ):
        count = len(evaluator.corpus.cases)
        progress.doing(f"Scoring {count:,} cases" if count else "Measuring")
        yield evaluator
