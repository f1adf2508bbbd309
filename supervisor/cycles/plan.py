"""Decide what a cycle will do, and write that down as its row."""

import secrets
from dataclasses import dataclass, replace
from datetime import date

from sqlmodel import col, select

from supervisor.cycles.versions import start_from
from supervisor.errors import ModelError, SupervisorError
from supervisor.models.choice import Choice, choose_model, choose_vision_model
from supervisor.models.local.weights import local_weights
from supervisor.models.replay import Recording, load_recording
from supervisor.roles.coder import CODER
from supervisor.roles.run import model_of
from supervisor.settings import Settings
from supervisor.store.events import events_of, storable
from supervisor.store.home import Home
from supervisor.store.operating import Operating
from supervisor.store.stints import end_stint, models_of
from supervisor.store.tables.core import Attempt, Candidate, CycleRow, Examination, Registration
from supervisor.store.tables.workers import live_workers, needs_postgres
from supervisor.targets.registry import source_of
from supervisor.targets.state import TargetState

DEFAULT_ATTEMPTS = 8
_LONGEST_TASK = 30_000
TINY_MODEL_ATTEMPTS = 32  # each is one short sample, and most gain nothing


@dataclass(frozen=True)
class CycleOptions:
    """What the person asked for. None leaves it to Coldframe."""

    model: str | None = None
    attempts: int | None = None
    seconds: float | None = None
    seed: int | None = None
    via: str = "direct"
    replay: bool = False
    download: bool = False  # a model that Coldframe suggests may be downloaded
    tokens: int | None = None
    workers: bool | None = None
    task: str | None = None  # in words, in place of the target's
    version: str | None = None  # an earlier one, for the attempts to begin with

    @property
    def is_plain(self) -> bool:
        return self.via == "direct" and not (self.model or self.replay or self.task)


class DownloadOffer(SupervisorError):
    """Not without asking: plan again with `download` once the person agrees."""

    def __init__(self, choice: Choice) -> None:
        super().__init__(
            f"No model server is running. Coldframe can download {choice.name} "
            f"({choice.offer_gb:g} GB), a coding model that fits this machine, and serve it.",
            "Pass --yes to download it, name a model with --model, or start a model server. "
            "On the dashboard, choose one under Settings.",
        )


def plan_cycle(
    home: Home, registration: Registration, state: TargetState, options: CycleOptions
) -> CycleRow:
    """A new cycle's row, not saved yet."""
    _ = state.corpus  # a bad case line is an error before anything is started
    workers = _workers(home, options)
    if options.replay and options.task:
        raise SupervisorError("A replay has its recorded task.", "Leave out --task or --replay.")
    if options.replay and options.version:
        raise SupervisorError("A replay has its recorded start.", "Leave out --from or --replay.")
    start = start_from(home, state, options.version)
    if options.replay:
        recording = _recording_for(registration, state)
        choice = Choice(origin="replay", name=recording.model)
        attempts: int | None = min(len(recording.styles), options.attempts or len(recording.styles))
        seed, operating = recording.seed, _recorded_operating(home, recording, choice)
    else:
        name = options.model or model_of(CODER, home.settings)
        choice = workers or choose_for(home.settings, name, registration, options.download)
        usual = TINY_MODEL_ATTEMPTS if choice.is_tiny else DEFAULT_ATTEMPTS
        if options.via != "direct":
            usual = 1
        attempts = options.attempts or (None if options.seconds or options.tokens else usual)
        operating = (
            plan_operating(home, home.settings, choice) if options.via == "operator" else None
        )
        seed = secrets.randbelow(1000) if options.seed is None else options.seed
    return CycleRow(
        target=registration.name,
        **state.keep(home.blobs),
        model=choice.model_dump(),
        seed=seed,
        max_attempts=attempts,
        max_seconds=options.seconds,
        max_tokens=options.tokens,
        task=None if options.task is None else checked_task(options.task),
        start=None if start == state.base else home.blobs.put_snapshot(start),
        agent=home.blobs.put_snapshot(source_of(home, "zencode")),
        via="operator" if operating else "direct" if options.replay else options.via,
        operating=operating.model_dump() if operating else None,
    )


def checked_task(task: str) -> str:
    if not 0 < len(task := storable(task.strip())) <= _LONGEST_TASK:
        problem = f"The task has {len(task):,} characters." if task else "The task is empty."
        remedy = f"Say what should change, in at most {_LONGEST_TASK:,} characters."
        raise SupervisorError(problem, remedy)
    return task


def replan(home: Home, cycle: CycleRow, options: CycleOptions) -> None:
    """Before a cycle goes on: find its model again, since servers come and go."""
    if not cycle.replay:
        earlier = models_of(cycle)
        _replan(home, cycle, options)
        end_stint(home, cycle, earlier)


def _replan(home: Home, cycle: CycleRow, options: CycleOptions) -> None:
    if options.attempts or options.seconds or options.tokens:
        cycle.max_attempts, cycle.max_seconds = options.attempts, options.seconds
        cycle.max_tokens = options.tokens
    earlier = Choice.model_validate(cycle.model)
    if earlier.origin == "workers" and options.workers is None and not options.model:
        options = replace(options, workers=True)
    if options.workers:
        cycle.model = (_workers(home, options) or earlier).model_dump()
        return
    name = options.model or model_of(CODER, home.settings) or home.settings.model
    is_named = name or earlier.origin == "workers"
    name = name if is_named else earlier.name
    choice = choose_for(home.settings, name, home.get(Registration, cycle.target), options.download)
    if choice.origin == "served" != earlier.origin and not is_named:
        raise ModelError(  # a server's name for a model is no consent to download it
            f"The server at {earlier.address} no longer offers {earlier.name}.",
            "Start it again, or choose another model with --model or under Settings.",
        )
    cycle.model = choice.model_dump()
    if cycle.operating:  # the parser stays the one that it started with
        kept = {key: cycle.operating[key] for key in ("parser", "parser_target")}
        cycle.operating = plan_operating(home, home.settings, choice).model_dump() | kept


def attempts_of(home: Home, cycle_id: str) -> list[Attempt]:
    return home.all(select(Attempt).where(Attempt.run == cycle_id).order_by(col(Attempt.number)))


def candidate_of(home: Home, cycle_id: str) -> Candidate | None:
    return home.first(select(Candidate).where(Candidate.run == cycle_id))


def examination_of(home: Home, cycle_id: str) -> Examination | None:
    return home.first(select(Examination).where(Examination.id == cycle_id))


def recording_of(home: Home, cycle: CycleRow) -> Recording:
    attempts = attempts_of(home, cycle.id)
    events = [event for attempt in attempts for event in events_of(home, cycle.id, attempt.number)]
    said = [(event.kind, event.details) for event in events if event.details.get("reply")]
    examination = examination_of(home, cycle.id)
    transcript = examination.transcript if examination else []
    examiners = [event["details"] for event in transcript if event["details"].get("reply")]
    return Recording.model_validate(
        {
            "format": 1,
            "model": cycle.model["name"],
            "recorded": date.fromtimestamp(cycle.created).isoformat(),
            "base": cycle.base,
            "seed": cycle.seed,
            "styles": [attempt.style for attempt in attempts],
            "replies": {one["seed"]: one["reply"] for kind, one in said if kind == "reply"},
            "looks": {one["seed"]: one["reply"] for kind, one in said if kind != "reply"},
            "examiners": {one["seed"]: one["reply"] for one in examiners},
            "parser_target": cycle.operating and cycle.operating["parser_target"],
        }
    )


def choose_for(
    settings: Settings, name: str | None, target: Registration | None, download: bool
) -> Choice:
    """Raises DownloadOffer and ModelError."""
    choice = choose_model(settings, name, example=bool(target and target.example))
    if choice.offer_gb and not (download or local_weights(choice.name, settings.cache)):
        raise DownloadOffer(choice)
    return choice


def plan_operating(home: Home, settings: Settings, text_model: Choice) -> Operating:
    vision, parser = choose_vision_model(settings, text_model), source_of(home, settings.parser)
    if "action_parser.py" not in parser.files:
        raise SupervisorError(
            f"COLDFRAME_PARSER names {settings.parser}, which has no action_parser.py.",
            "Name action-parser or naive-parser.",
        )
    return Operating(
        model=vision.model_dump(),
        parser_target=settings.parser,
        parser=home.blobs.put_snapshot(parser),
        space=settings.space_of(vision.name),
        dialect=settings.dialect,
        labels=settings.click_labels,
    )


def check_workers_can(home: Home, options: CycleOptions) -> None:
    needs_postgres(home)
    if not options.is_plain:
        raise SupervisorError(
            "Workers use their own models, and no page.",
            "Leave out --workers, or else --model, --via, --task and --replay.",
        )


def _workers(home: Home, options: CycleOptions) -> Choice | None:
    """Workers that are running get a cycle, unless the person asks for what they cannot do."""
    if options.workers:
        check_workers_can(home, options)
    found = live_workers(home) if options.is_plain and options.workers is not False else []
    names = ", ".join(sorted({worker.model for worker in found}))
    return Choice(origin="workers", name=names) if found or options.workers else None


def _recorded_operating(home: Home, recording: Recording, choice: Choice) -> Operating | None:
    if not recording.parser_target:
        return None
    parser = home.blobs.put_snapshot(source_of(home, recording.parser_target))
    return Operating(
        model=choice.model_dump(), parser_target=recording.parser_target, parser=parser
    )


def _recording_for(registration: Registration, state: TargetState) -> Recording:
    recording = load_recording(registration.name if registration.example else registration.folder)
    if recording.base != state.base.hash:
        raise SupervisorError(
            f"The source of {registration.name} has changed since its replies were recorded.",
            f"Undo what was applied, or delete {registration.folder} to get the example anew.",
        )
    return recording
