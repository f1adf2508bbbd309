"""What the scorers that ask a model share: that model, its seeds, its tokens, and kept results."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import Self, TypeVar

from corpus.cases import Case
from corpus.scorer import Batch, Scorer, Usage
from corpus.text import count
from quarantine.snapshot import Snapshot
from supervisor.errors import ModelError
from supervisor.models.choice import Choice, choose_model
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.settings import Settings
from supervisor.targets.scorers.kept import KeptResults
from zencode.model import Model, Prompt, Reply
from zencode.session import Transcript

_A = TypeVar("_A")
_B = TypeVar("_B")


class _Meter:
    """Attempts side by side share one."""

    def __init__(self) -> None:
        self._used, self._lock = Usage(), threading.Lock()

    def add(self, usage: Usage) -> None:
        with self._lock:
            self._used += usage

    def take(self) -> Usage:
        with self._lock:
            used, self._used = self._used, Usage()
        return used


@dataclass(frozen=True)
class _Metered:
    model: Model
    on_reply: Callable[[Reply], None]

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        self.on_reply(reply := self.model.reply(prompt, should_stop))
        return reply


@dataclass(frozen=True)
class ModelScorer(Scorer):
    choice: Choice
    models: ModelPool
    progress: Progress
    run: int = 0  # each has other seeds
    price: tuple[float, float] | None = None  # of a million tokens read, and written
    meter: _Meter = field(default_factory=_Meter, repr=False, compare=False)
    settings: Settings | None = field(default=None, repr=False)  # without them, nothing is kept

    costly = True

    @classmethod
    def choose(cls, settings: Settings) -> Choice:
        choice = choose_model(settings, settings.scoring_model)
        if choice.offer_gb:
            raise ModelError(
                "This target is scored by asking a model, and no model server is running.",
                "Start one, or name the model in COLDFRAME_SCORING_MODEL.",
            )
        return choice

    def reseeded(self, run: int) -> Self:
        return replace(self, run=run)

    def remarks(self, snapshot: Snapshot) -> list[str]:
        return [f"Both versions worked with {self.choice.name}."]

    def recall(self, snapshot: Snapshot, cases: Sequence[Case], afresh: bool = False) -> Batch:
        return self._recall(self.observe, snapshot, cases, afresh)

    def _recall(
        self,
        run: Callable[[Snapshot, Sequence[Case]], Batch],
        snapshot: Snapshot,
        cases: Sequence[Case],
        afresh: bool = False,
    ) -> Batch:
        """Only the cases that have no kept result are `run`."""
        if not (settings := self.settings):
            return run(snapshot, cases)
        kept = KeptResults.under(
            settings.results,
            (snapshot.hash, self.choice.name, self.run, self.sandbox.image, self.sandbox.limits),
            (version("coldframe"), self.config.model_dump_json(), sorted(self.sandbox.env.items())),
            (settings.temperature, settings.reply_tokens, settings.context_tokens),
        )
        known = {} if afresh else kept.of(cases)
        missing = [case for case in cases if case.id not in known]
        batch = run(snapshot, missing) if missing or not known else Batch([])
        if batch.broken:
            return Batch.unrun(cases, batch.broken)
        kept.add(batch.observations)
        found = known | {one.case.id: one for one in batch.observations}
        return replace(batch, observations=[found[case.id] for case in cases], is_fresh=not known)

    def _side_by_side(
        self, work: Callable[[Self, _A], _B], items: Sequence[_A], doing: str
    ) -> list[_B]:
        """`work` gets a copy of this scorer, which stops once its result is no longer wanted."""
        # A model that Coldframe serves answers one request at a time.
        settings, is_over = self.settings, threading.Event()
        at_once = settings.scoring_at_once if settings and self.choice.origin != "served" else 1
        outer = self.sandbox.should_stop
        own = replace(
            self, sandbox=replace(self.sandbox, should_stop=lambda: is_over.is_set() or outer())
        )
        self.progress.doing(doing, 0, len(items))
        threads = ThreadPoolExecutor(at_once)
        try:
            results = [threads.submit(work, own, item) for item in items]
            for done, result in enumerate(as_completed(results), 1):
                result.result()
                self.progress.doing(doing, done, len(items))
        finally:
            is_over.set()
            threads.shutdown(cancel_futures=True)
        return [result.result() for result in results]

    def _open(self) -> Model:
        return _Metered(self.models.open(self.choice), lambda one: self.meter.add(self._usage(one)))

    def _usage(self, reply: Reply) -> Usage:
        read, written = reply.prompt_tokens, reply.completion_tokens
        per_read, per_written = self.price or (0, 0)
        return Usage(1, read, written, (per_read * read + per_written * written) / 10**6)


def scoring_model(scorer: Scorer) -> str | None:
    """Its name without an owner or a folder, which may differ between machines."""
    return scorer.choice.name.rpartition("/")[2] if isinstance(scorer, ModelScorer) else None


def scoring_tokens(scorer: Scorer, transcript: Transcript | None = None) -> int:
    """Those that it has spent since this was last called. The transcript gets a line on them."""
    if not isinstance(scorer, ModelScorer) or not (used := scorer.meter.take()).calls:
        return 0
    if transcript:
        calls = f"{count(used.calls, 'call')} of {scorer.choice.name}"
        transcript.record(
            "scoring",
            f"Scoring took {used.tokens:,} tokens, in {calls}.",
            model=scorer.choice.model_dump(include={"name", "origin"}),
            usage={"prompt_tokens": used.read, "completion_tokens": used.written},
        )
    return used.tokens
