"""`coldframe worker`: take attempts from the queue, one at a time, and keep a heartbeat."""

import re
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from dbos import DBOS
from sqlalchemy import delete, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DBAPIError
from sqlmodel import col, select

from sandbox.errors import Stopped
from sandbox.process import POLL_SECONDS
from supervisor.cycles.attempt import attempt
from supervisor.cycles.executor import AttemptRequest, AttemptResult
from supervisor.cycles.plan import choose_for
from supervisor.cycles.worker_target import WorkerTarget
from supervisor.errors import explain, log_if_unexpected
from supervisor.models.choice import Choice
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress, Silent
from supervisor.roles.coder import CODER
from supervisor.roles.run import model_of
from supervisor.runs.awake import kept_awake
from supervisor.runs.dispatch import WorkerResult
from supervisor.runs.launch import ATTEMPTS, launch
from supervisor.store.database_blobs import DatabaseBlobs
from supervisor.store.events import storable
from supervisor.store.home import Home
from supervisor.store.tables.core import new_id
from supervisor.store.tables.workers import NOW, QueuedAttempt, Worker, needs_postgres
from supervisor.targets.evaluator import VisibleEvaluator, open_sandbox

_BEATS_PER_TIMEOUT = 5
_REST_SECONDS = 10  # after a fault, so that the other workers get the attempt first
_IDLE_SECONDS = 60  # after which a cycle's evaluator and spare containers are let go
_LOOK_SECONDS = 0.5


def work(home: Home, progress: Progress, model: str | None, *, download: bool) -> None:
    """Until Ctrl-C. The engine and the model are tried before any attempt is taken."""
    needs_postgres(home)
    choice = choose_for(home.settings, model or model_of(CODER, home.settings), None, download)
    with open_sandbox(home.settings, progress) as sandbox:
        progress.say(f"Sandbox: {sandbox.engine}, no network, limits checked from inside")
    progress.say(f"Model: {choice}")
    name = f"{re.sub(r'[^a-z0-9-]', '', socket.gethostname().lower())[:30]}-{new_id()}"
    with ExitStack() as stack:
        stack.enter_context(kept_awake(home.settings))
        models = stack.enter_context(ModelPool(home.settings, progress))
        models.open(choice)
        stack.enter_context(_heartbeat(home, name, choice))
        stack.callback(DBOS.destroy)
        maker = stack.enter_context(closing(_AttemptMaker(home, name, choice, models, progress)))
        # Registered here, so that a worker knows no other workflow and a supervisor not this one.
        DBOS.workflow(name="errand")(lambda queued_id: maker.run(queued_id))
        launch(home, name, queue=ATTEMPTS)
        DBOS.register_queue(ATTEMPTS, worker_concurrency=1, polling_interval_sec=POLL_SECONDS)
        progress.say(f"The worker {name} is ready; Ctrl-C ends it.")
        progress.doing("Taking attempts")
        while True:
            time.sleep(1)
            maker.tidy()


@contextmanager
def _heartbeat(home: Home, name: str, choice: Choice) -> Iterator[None]:
    timeout, ending = home.settings.worker_timeout, threading.Event()

    def beat() -> None:
        row = insert(Worker).values(id=name, model=choice.name, expires=NOW + timeout)
        with home.transaction() as session:
            session.exec(row.on_conflict_do_update(index_elements=["id"], set_=dict(row.excluded)))

    def keep_beating() -> None:
        while not ending.wait(timeout / _BEATS_PER_TIMEOUT):
            with suppress(DBAPIError):  # the database may come back
                beat()

    beat()
    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ending.set()
        thread.join()
        with suppress(DBAPIError), home.transaction() as session:
            gone = (col(Worker.id) == name) | (col(Worker.expires) < NOW)
            session.exec(delete(Worker).where(gone))


class _AttemptMaker(Silent):
    """Keeps an evaluator open for each cycle that it works for. It is also their stop flag."""

    def __init__(
        self, home: Home, name: str, choice: Choice, models: ModelPool, progress: Progress
    ) -> None:
        self._home, self._name, self._choice = home, name, choice
        self._models, self._progress = models, progress
        self._evaluators: dict[
            tuple[str, str], tuple[VisibleEvaluator, DatabaseBlobs, ExitStack]
        ] = {}
        self._used: dict[tuple[str, str], float] = {}
        self._at_work, self._ending = threading.Lock(), threading.Event()
        self._queued_id, self._next_look = "", 0.0
        self._transcript: list[tuple[str, str, dict[str, Any]]] = []

    def run(self, queued_id: str) -> None:
        with self._at_work:
            queued = self._home.first(select(QueuedAttempt).where(QueuedAttempt.id == queued_id))
            if not queued or queued.result or self._ending.is_set():
                return
            self._queued_id, self._transcript = queued_id, []
            try:
                self._answer(result=self._attempt(queued).model_dump_json())
            except Stopped:
                self._progress.say(f"Cycle {queued.run} no longer wants this attempt.")
            except Exception as error:
                log_if_unexpected("An attempt", error)
                self._progress.warn(words := " ".join(explain(error)))
                self._answer(fault=storable(words))
                self._let_go(0)  # the engine may have been restarted
                self._ending.wait(_REST_SECONDS)

    def tidy(self) -> None:
        if self._at_work.acquire(blocking=False):
            try:
                self._let_go(_IDLE_SECONDS)
            finally:
                self._at_work.release()

    def close(self) -> None:
        self._ending.set()
        with self._at_work:
            self._let_go(0)

    def say(self, text: str) -> None:
        self._progress.say(text)

    def should_stop(self) -> bool:
        if time.monotonic() >= self._next_look:
            if not self._home.first(
                select(QueuedAttempt.id).where(QueuedAttempt.id == self._queued_id)
            ):
                return True
            self._next_look = time.monotonic() + _LOOK_SECONDS
        return self._ending.is_set()

    def record(self, kind: str, text: str, **details: Any) -> None:
        self._transcript.append((kind, storable(text), details))

    def _attempt(self, queued: QueuedAttempt) -> WorkerResult:
        request, key = AttemptRequest.model_validate(queued.assignment), (queued.run, queued.kit)
        self._progress.say(f"Attempt {request.number} of cycle {queued.run}")
        if key not in self._evaluators:
            self._evaluators[key] = self._open(queued)
        evaluator, blobs, _ = self._evaluators[key]
        try:
            is_simple = evaluator.workspace(blobs.get_snapshot(request.start)).only_file
            if request.style == "tools" and self._choice.is_tiny and is_simple:
                request = request.model_copy(update={"style": "fence", "account": ""})
            given = request.to_input(blobs.get_snapshot, evaluator, self._models.open(self._choice))
            made = AttemptResult.of(
                request, given.start, attempt(given, evaluator, self), evaluator
            )
        finally:
            self._used[key] = time.monotonic()
        return WorkerResult(report=made, transcript=self._transcript)

    def _open(self, queued: QueuedAttempt) -> tuple[VisibleEvaluator, DatabaseBlobs, ExitStack]:
        blobs = DatabaseBlobs(self._home, queued.run)
        worker_target = WorkerTarget.model_validate_json(blobs.get(queued.kit))
        opening = worker_target.opened(
            blobs.get_snapshot(worker_target.base), self._home.settings, self, self._models
        )
        stack = ExitStack()
        return stack.enter_context(opening), blobs, stack

    def _let_go(self, idle: float) -> None:
        for key in [key for key, then in self._used.items() if time.monotonic() - then >= idle]:
            del self._used[key]
            self._evaluators.pop(key)[2].close()

    def _answer(self, **values: str) -> None:
        with self._home.transaction() as session:
            query = update(QueuedAttempt).where(col(QueuedAttempt.id) == self._queued_id)
            session.exec(query.values(worker=self._name, **values))
