"""Have the examiner write the hidden tests for a task. It is given the task and the base alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from corpus.scorers.shared.examiners_tests import Vetting, file_for, vet
from corpus.text import count
from quarantine.snapshot import File, Snapshot
from supervisor.models.choice import Choice, as_examiner, choose_model
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.roles.examiner import EXAMINER
from supervisor.roles.run import model_of, run_role
from supervisor.settings import Settings
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.core import Examination
from supervisor.targets.evaluator import VisibleEvaluator
from supervisor.targets.registry import source_of
from zencode.model import Model
from zencode.session import AgentSetup, Budget, Ending

_REPAIRS = 2
_NONE_FAILS = "none of its tests fails on today's source"


@dataclass
class _Transcript:
    """Apart from the cycle's events, which are the coder's."""

    progress: Progress
    events: list[dict[str, Any]] = field(default_factory=list)

    def record(self, kind: str, text: str, **details: Any) -> None:
        self.events.append({"kind": kind, "text": storable(text), "details": details})
        replies = sum(event["kind"] == "reply" for event in self.events)
        self.progress.doing(f"The examiner writes hidden tests (reply {replies + 1})")


@contextmanager
def examiners_model(
    settings: Settings, progress: Progress, models: ModelPool, coders: Callable[[], Choice]
) -> Iterator[tuple[Choice, Model]]:
    """The coder's, unless it has one of its own."""
    name = settings.examiner_model or model_of(EXAMINER, settings)
    url, settings = settings.examiner_base_url, as_examiner(settings)
    choice = choose_model(settings, name) if name or url else coders()
    with ModelPool(settings, progress) as own:
        yield choice, (own if url else models).open(choice)


def examine(
    home: Home,
    evaluator: VisibleEvaluator,
    task: str,
    model: tuple[Choice, Model],
    progress: Progress,
    seed: int = 0,
) -> Examination:
    """Not saved yet. A test that is flaky or broken goes back to it, and else does not count."""
    base, settings, transcript = evaluator.base, home.settings, _Transcript(progress)
    new = file_for(task, evaluator.scorer, base)
    path, rounds = new.path, list[tuple[Vetting, File]]()

    def repair(snapshot: Snapshot, ending: Ending) -> str | None:
        file = snapshot.files.get(path, File(b""))
        found = vet(evaluator.scorer, base, Snapshot({path: file}), task)
        rounds.append((found, file))
        faults = found.faults or ([] if found.failing else [f"So far, {_NONE_FAILS}"])
        if not faults or ending != Ending.DONE or len(rounds) > _REPAIRS:
            return None
        return "\n".join(["Mend your tests.", *(f"- {fault}" for fault in faults[:8])])

    progress.say(f"Examiner: {model[0]}")
    limits = settings.attempt_steps, settings.attempt_tokens, settings.attempt_seconds
    budget = Budget(*limits, settings.context_tokens)
    result = run_role(
        EXAMINER,
        {"task": {"task": task, "path": path, "sort": new.sort, "command": new.command}},
        AgentSetup(source_of(home, "zencode"), evaluator.sandbox, model[1], budget),
        evaluator,
        transcript,
        start=base.changed({path: File(b"")}),
        style="tools",
        seed=seed,
        follow_up=repair,
        editable=[path],
    )
    nothing = Vetting(), File(b"")
    found, file = max(reversed(rounds), key=lambda one: bool(one[0].failing), default=nothing)
    trouble = _NONE_FAILS if found.sound else "it wrote no test that runs"
    if result.ending != Ending.DONE:
        trouble += f" ({result.ending})"
    if found.failing:
        tests, failing = count(len(found.sound), "hidden test"), len(found.failing)
        progress.say(f"The examiner wrote {tests}. Today's source fails {failing}.")
    else:
        progress.warn(
            f"The examiner could not reproduce the problem: {trouble}. The best verdict is `fixed`."
        )
    return Examination(
        target=evaluator.target.name,
        task=storable(task),
        model=model[0].name,
        path=path,
        source=storable(file.data.decode(errors="replace")),
        tests=found.sound,
        trouble="" if found.failing else trouble,
        transcript=transcript.events,
        tokens=result.tokens,
    )
