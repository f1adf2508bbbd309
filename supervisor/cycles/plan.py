"""Decide what a cycle will do, and write that down as its row."""

import secrets
from dataclasses import dataclass, replace
from datetime import date

from sqlmodel import col, select

from supervisor.errors import ModelError, SupervisorError
from supervisor.models.choice import Choice, choose_model, choose_vision_model
from supervisor.models.replay import Recording, load_recording
from supervisor.models.weights import local_weights
from supervisor.settings import Settings
from supervisor.store.basis import Basis
from supervisor.store.events import events_of
from supervisor.store.home import Home
from supervisor.store.operating import Operating
from supervisor.store.tables import Attempt, Candidate, Registration, Run
from supervisor.store.targets import source_of
from supervisor.store.worker_tables import live_workers, needs_postgres

DEFAULT_ATTEMPTS = 8
TINY_MODEL_ATTEMPTS = 32  # each is one short sample, and most gain nothing


@dataclass(frozen=True)
class Wishes:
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


class DownloadOffer(SupervisorError):
    """Not without asking: plan again with `download` once the person agrees."""

    def __init__(self, choice: Choice) -> None:
        super().__init__(
            f"No model server is running. Coldframe can download {choice.name} "
            f"({choice.offer_gb:g} GB), a coding model that fits this machine, and serve it.",
            "Pass --yes to download it, name a model with --model, or start a model server.",
        )


def plan_cycle(home: Home, registration: Registration, basis: Basis, wishes: Wishes) -> Run:
    """A new cycle's row, not saved yet."""
    _ = basis.corpus  # a bad case line is an error before anything is started
    workers = _workers(home, wishes)
    if wishes.replay:
        recording = _recording_for(registration, basis)
        choice = Choice(origin="replay", name=recording.model)
        attempts: int | None = min(len(recording.styles), wishes.attempts or len(recording.styles))
        seed, operating = recording.seed, _recorded_operating(home, recording, choice)
    else:
        choice = workers or choose_for(home.settings, wishes.model, registration, wishes.download)
        usual = TINY_MODEL_ATTEMPTS if choice.is_tiny else DEFAULT_ATTEMPTS
        if wishes.via != "direct":
            usual = 1
        attempts = wishes.attempts or (None if wishes.seconds or wishes.tokens else usual)
        operating = (
            plan_operating(home, home.settings, choice) if wishes.via == "operator" else None
        )
        seed = secrets.randbelow(1000) if wishes.seed is None else wishes.seed
    return Run(
        target=registration.name,
        **basis.keep(home.blobs),
        model=choice.model_dump(),
        seed=seed,
        max_attempts=attempts,
        max_seconds=wishes.seconds,
        max_tokens=wishes.tokens,
        agent=home.blobs.put_snapshot(source_of(home, "zencode")),
        via="operator" if operating else "direct" if wishes.replay else wishes.via,
        operating=operating.model_dump() if operating else None,
    )


def replan(home: Home, run: Run, wishes: Wishes) -> None:
    """Before a cycle goes on: find its model again, since servers come and go."""
    if run.replay:
        return
    if wishes.attempts or wishes.seconds or wishes.tokens:
        run.max_attempts, run.max_seconds = wishes.attempts, wishes.seconds
        run.max_tokens = wishes.tokens
    earlier = Choice.model_validate(run.model)
    if earlier.origin == "workers" and wishes.workers is None and not wishes.model:
        wishes = replace(wishes, workers=True)
    if wishes.workers:
        run.model = (_workers(home, wishes) or earlier).model_dump()
        return
    is_named = wishes.model or home.settings.model or earlier.origin == "workers"
    name = wishes.model or home.settings.model or (None if is_named else earlier.name)
    choice = choose_for(home.settings, name, home.get(Registration, run.target), wishes.download)
    if choice.origin == "served" != earlier.origin and not is_named:
        raise ModelError(  # a server's name for a model is no consent to download it
            f"The server at {earlier.address} no longer offers {earlier.name}.",
            "Start it again, or name another model with --model.",
        )
    run.model = choice.model_dump()
    if run.operating:  # the parser stays the one that it started with
        kept = {key: run.operating[key] for key in ("parser", "parser_target")}
        run.operating = plan_operating(home, home.settings, choice).model_dump() | kept


def attempts_of(home: Home, run_id: str) -> list[Attempt]:
    return home.all(select(Attempt).where(Attempt.run == run_id).order_by(col(Attempt.number)))


def candidate_of(home: Home, run_id: str) -> Candidate | None:
    return home.first(select(Candidate).where(Candidate.run == run_id))


def recording_of(home: Home, run: Run) -> Recording:
    attempts = attempts_of(home, run.id)
    events = [event for attempt in attempts for event in events_of(home, run.id, attempt.number)]
    said = [(event.kind, event.details) for event in events if event.details.get("reply")]
    return Recording.model_validate(
        {
            "format": 1,
            "model": run.model["name"],
            "recorded": date.fromtimestamp(run.created).isoformat(),
            "base": run.base,
            "seed": run.seed,
            "styles": [attempt.style for attempt in attempts],
            "replies": {one["seed"]: one["reply"] for kind, one in said if kind == "reply"},
            "looks": {one["seed"]: one["reply"] for kind, one in said if kind != "reply"},
            "parser_target": run.operating and run.operating["parser_target"],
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


def _workers(home: Home, wishes: Wishes) -> Choice | None:
    """Workers that are running get a cycle, unless the person asks for what they cannot do."""
    is_plain = wishes.via == "direct" and not (wishes.model or wishes.replay)
    if wishes.workers:
        needs_postgres(home)
        if not is_plain:
            raise SupervisorError(
                "Workers use their own models, and no page.",
                "Leave out --workers, or else --model, --via and --replay.",
            )
    found = live_workers(home) if is_plain and wishes.workers is not False else []
    names = ", ".join(sorted({worker.model for worker in found}))
    return Choice(origin="workers", name=names) if found or wishes.workers else None


def _recorded_operating(home: Home, recording: Recording, choice: Choice) -> Operating | None:
    if not recording.parser_target:
        return None
    parser = home.blobs.put_snapshot(source_of(home, recording.parser_target))
    return Operating(
        model=choice.model_dump(), parser_target=recording.parser_target, parser=parser
    )


def _recording_for(registration: Registration, basis: Basis) -> Recording:
    recording = load_recording(registration.name if registration.example else registration.folder)
    if recording.base != basis.base.hash:
        raise SupervisorError(
            f"The source of {registration.name} has changed since its replies were recorded.",
            f"Undo what was applied, or delete {registration.folder} to get the example anew.",
        )
    return recording
