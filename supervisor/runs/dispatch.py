"""The supervisor's side of the workers' queue: hand attempts out, and take each result once."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, ValidationError
from sqlalchemy import delete
from sqlmodel import col, select

from quarantine.paths import write_fault
from sandbox.errors import Stopped
from sandbox.process import POLL_SECONDS
from supervisor.cycles.executor import AttemptRequest, AttemptResult
from supervisor.cycles.plan import attempts_of
from supervisor.cycles.worker_target import WorkerTarget
from supervisor.errors import SupervisorError
from supervisor.models.choice import Choice
from supervisor.runs.launch import APPLICATION, ATTEMPTS, ATTEMPTS_VERSION, connect
from supervisor.store.database_blobs import DatabaseBlobs
from supervisor.store.events import AttemptTranscript, CycleProgress
from supervisor.store.home import Home
from supervisor.store.tables.workers import QueuedAttempt, live_workers, withdraw_all
from supervisor.targets.evaluator import Evaluator

_ROLL_CALL_SECONDS = 1
_FAULTS_BORNE = 2  # by one worker in a row
_GRACE_SECONDS = 300  # after the cycle's time is up, for a last result to be scored


class WorkerResult(BaseModel):
    report: AttemptResult
    transcript: list[tuple[str, str, dict[str, Any]]]


class Dispatcher:
    """An attempt has one row in the queue at a time, and only that row's result is read.

    A worker that was given up for dead may come back, but its row is gone by then.
    """

    def __init__(
        self, home: Home, cycle_id: str, progress: CycleProgress, evaluator: Evaluator
    ) -> None:
        self._home, self._cycle_id, self._progress = home, cycle_id, progress
        self._blobs = DatabaseBlobs(home, cycle_id)
        worker_target = WorkerTarget.of(evaluator).model_dump_json().encode()
        self._blobs.put_snapshot(evaluator.state.base)
        self._worker_target = self._blobs.put(worker_target)
        self._queue = connect(home, application_name=APPLICATION)
        self._look_for_workers()
        self._faults = defaultdict[str, list[str]](list)  # by worker, since its last result
        self._rules, self._deadline = evaluator.state.rules, math.inf
        self._queued: dict[str, AttemptRequest] = {}
        # What a killed supervisor handed out is still at work, or waits to be read.
        kept = {attempt.number for attempt in attempts_of(home, cycle_id)}
        for queued in self._rows():
            request = AttemptRequest.model_validate(queued.assignment)
            if request.number in kept:
                self._withdraw(queued.id)
            else:
                self._enqueue(queued.id, request)

    @property
    def capacity(self) -> int:
        return len(self._workers)

    @property
    def busy(self) -> Sequence[AttemptRequest]:
        return list(self._queued.values())

    @property
    def is_tiny(self) -> bool:
        return all(Choice(origin="workers", name=w.model).is_tiny for w in self._workers.values())

    def give(self, request: AttemptRequest) -> None:
        for snapshot in (request.start, request.agent, *request.rivals):
            if not self._blobs.has(snapshot):
                self._blobs.put_snapshot(self._home.blobs.get_snapshot(snapshot))
        queued = QueuedAttempt(
            run=self._cycle_id, kit=self._worker_target, assignment=request.model_dump(mode="json")
        )
        self._home.save(queued)
        self._enqueue(queued.id, request)

    def collect(self, deadline: float) -> AttemptResult | None:
        self._deadline = deadline
        roll_call = time.monotonic() + _ROLL_CALL_SECONDS
        while time.monotonic() < roll_call:
            for queued in self._rows():
                if queued.id not in self._queued:  # read before, and saved as an attempt since
                    self._withdraw(queued.id)
                elif queued.result:
                    return self._read(queued)
                elif queued.fault:
                    self._failed(queued.id, str(queued.worker), queued.fault)
            if self._progress.should_stop():
                raise Stopped
            time.sleep(POLL_SECONDS)
        self._call_roll()
        return None

    def close(self) -> None:
        self._queue.destroy()
        withdraw_all(self._home, self._cycle_id)

    def _read(self, queued: QueuedAttempt) -> AttemptResult | None:
        """What the attempt was asked to do is taken from our own record, not from the worker."""
        try:
            result = WorkerResult.model_validate_json(queued.result or "")
        except ValidationError:
            self._failed(queued.id, str(queued.worker), "Its result cannot be read.")
            return None
        made, given = result.report, self._queued.pop(queued.id)
        transcript = AttemptTranscript(self._home, self._cycle_id, given.number)
        transcript.clear()
        for kind, text, details in result.transcript:
            transcript.record(kind, text, **details)
        self._faults.pop(str(queued.worker), None)
        self._look_for_workers()
        given = given.model_copy(update={"style": made.assignment.style})
        ours: dict[str, Any] = {"assignment": given, "worker": queued.worker, "shipped": False}
        # A worker does not know the names of hidden files.
        if any(write_fault(p, self._rules.editable, self._rules.withheld) for p in made.changes):
            ours |= {"changes": {}, "flaw": "it changes a file that it may not"}
        return made.model_copy(update=ours)

    def _call_roll(self) -> None:
        # In this order: a worker signs in before it takes an attempt, and answers before it leaves.
        listing = partial(self._queue.list_workflows, load_input=False, load_output=False)
        flows = listing(workflow_ids=list(self._queued)) if self._queued else []
        self._look_for_workers()
        unanswered = {queued.id for queued in self._rows() if not (queued.result or queued.fault)}
        late, at_work = time.monotonic() - self._deadline, set()
        for flow in (flow for flow in flows if flow.workflow_id in unanswered):
            name = str(flow.executor_id)
            if late > (0 if flow.status == "ENQUEUED" else _GRACE_SECONDS):
                self._withdraw(flow.workflow_id)
            elif flow.status == "ENQUEUED":
                continue
            elif name not in self._workers:
                self._hand_on(flow.workflow_id, f"{name} is gone.")
            elif flow.status == "PENDING":
                at_work.add(name)
            else:
                self._failed(flow.workflow_id, name, "It gave no answer; see its terminal.")
        idle = self._workers.keys() - at_work
        failing = [name for name in idle if len(self._faults[name]) >= _FAULTS_BORNE]
        if failing and len(failing) == len(self._workers):
            words = f"Every worker fails. {failing[0]}: {self._faults[failing[0]][-1]}"
            raise SupervisorError(words, "Mend that on the worker, or pass --no-workers.")

    def _look_for_workers(self) -> None:
        self._workers = {worker.id: worker for worker in live_workers(self._home)}

    def _failed(self, queued_id: str, worker: str, fault: str) -> None:
        self._faults[worker].append(fault)
        self._hand_on(queued_id, f"{worker} failed. {fault}")

    def _hand_on(self, queued_id: str, why: str) -> None:
        given, left = self._queued[queued_id], self._deadline - time.monotonic()
        self._withdraw(queued_id)
        if left > 0:
            self._progress.warn(f"Attempt {given.number} is queued again: the worker {why}")
            budget = replace(given.budget, seconds=min(given.budget.seconds, left))
            self.give(given.model_copy(update={"budget": budget}))

    def _enqueue(self, queued_id: str, request: AttemptRequest) -> None:
        """DBOS takes a workflow id once, so this may be repeated."""
        self._queued[queued_id] = request
        self._queue.enqueue(
            {
                "workflow_name": "errand",
                "queue_name": ATTEMPTS,
                "workflow_id": queued_id,
                "app_version": ATTEMPTS_VERSION,
            },
            queued_id,
        )

    def _withdraw(self, queued_id: str) -> None:
        """Its worker stops when it misses the row, and the workflow ends by itself."""
        self._queued.pop(queued_id, None)
        with self._home.transaction() as session:
            session.exec(delete(QueuedAttempt).where(col(QueuedAttempt.id) == queued_id))

    def _rows(self) -> list[QueuedAttempt]:
        return self._home.all(select(QueuedAttempt).where(QueuedAttempt.run == self._cycle_id))
