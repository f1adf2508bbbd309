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
from supervisor.cycles.bench import Bench
from supervisor.cycles.hands import Assignment, Report
from supervisor.cycles.kit import Kit
from supervisor.cycles.plan import attempts_of
from supervisor.errors import SupervisorError
from supervisor.models.choice import Choice
from supervisor.runs.launch import APPLICATION, ATTEMPTS, VERSION, connect
from supervisor.store.events import AttemptTranscript, RunProgress
from supervisor.store.home import Home
from supervisor.store.parcels import Parcels
from supervisor.store.worker_tables import Errand, live_workers, withdraw_all

_ROLL_CALL_SECONDS = 1
_FAULTS_BORNE = 2  # by one worker in a row
_GRACE_SECONDS = 300  # after the cycle's time is up, for a last result to be scored


class ErrandResult(BaseModel):
    report: Report
    transcript: list[tuple[str, str, dict[str, Any]]]


class Dispatcher:
    """An attempt has one errand at a time, and only that errand's result is read.

    A worker that was given up for dead may come back, but its errand is gone by then.
    """

    def __init__(self, home: Home, run_id: str, progress: RunProgress, bench: Bench) -> None:
        self._home, self._run, self._progress = home, run_id, progress
        self._parcels, kit = Parcels(home, run_id), Kit.of(bench).model_dump_json().encode()
        self._parcels.put_snapshot(bench.basis.base)
        self._kit = self._parcels.put(kit)
        self._queue = connect(home, application_name=APPLICATION)
        self._look_for_workers()
        self._faults = defaultdict[str, list[str]](list)  # by worker, since its last result
        self._rules, self._deadline = bench.basis.rules, math.inf
        self._errands: dict[str, Assignment] = {}
        # What a killed supervisor handed out is still at work, or waits to be read.
        kept = {attempt.number for attempt in attempts_of(home, run_id)}
        for errand in self._rows():
            assignment = Assignment.model_validate(errand.assignment)
            if assignment.number in kept:
                self._withdraw(errand.id)
            else:
                self._enqueue(errand.id, assignment)

    @property
    def capacity(self) -> int:
        return len(self._workers)

    @property
    def busy(self) -> Sequence[Assignment]:
        return list(self._errands.values())

    @property
    def is_tiny(self) -> bool:
        return all(Choice(origin="workers", name=w.model).is_tiny for w in self._workers.values())

    def give(self, assignment: Assignment) -> None:
        for snapshot in (assignment.start, assignment.agent, *assignment.rivals):
            if not self._parcels.has(snapshot):
                self._parcels.put_snapshot(self._home.blobs.get_snapshot(snapshot))
        errand = Errand(run=self._run, kit=self._kit, assignment=assignment.model_dump(mode="json"))
        self._home.save(errand)
        self._enqueue(errand.id, assignment)

    def collect(self, deadline: float) -> Report | None:
        self._deadline = deadline
        roll_call = time.monotonic() + _ROLL_CALL_SECONDS
        while time.monotonic() < roll_call:
            for errand in self._rows():
                if errand.id not in self._errands:  # read before, and saved as an attempt since
                    self._withdraw(errand.id)
                elif errand.result:
                    return self._read(errand)
                elif errand.fault:
                    self._failed(errand.id, str(errand.worker), errand.fault)
            if self._progress.should_stop():
                raise Stopped
            time.sleep(POLL_SECONDS)
        self._call_roll()
        return None

    def close(self) -> None:
        self._queue.destroy()
        withdraw_all(self._home, self._run)

    def _read(self, errand: Errand) -> Report | None:
        """What the attempt was asked to do is taken from our own record, not from the worker."""
        try:
            result = ErrandResult.model_validate_json(errand.result or "")
        except ValidationError:
            self._failed(errand.id, str(errand.worker), "Its result cannot be read.")
            return None
        report, given = result.report, self._errands.pop(errand.id)
        transcript = AttemptTranscript(self._home, self._run, given.number)
        transcript.clear()
        for kind, text, details in result.transcript:
            transcript.record(kind, text, **details)
        self._faults.pop(str(errand.worker), None)
        self._look_for_workers()
        given = given.model_copy(update={"style": report.assignment.style})
        ours: dict[str, Any] = {"assignment": given, "worker": errand.worker, "shipped": False}
        # A worker does not know the names of hidden files.
        if any(write_fault(p, self._rules.editable, self._rules.withheld) for p in report.changes):
            ours |= {"changes": {}, "flaw": "it changes a file that it may not"}
        return report.model_copy(update=ours)

    def _call_roll(self) -> None:
        # In this order: a worker signs in before it takes an errand, and answers before it leaves.
        listing = partial(self._queue.list_workflows, load_input=False, load_output=False)
        flows = listing(workflow_ids=list(self._errands)) if self._errands else []
        self._look_for_workers()
        unanswered = {errand.id for errand in self._rows() if not (errand.result or errand.fault)}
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

    def _failed(self, errand_id: str, worker: str, fault: str) -> None:
        self._faults[worker].append(fault)
        self._hand_on(errand_id, f"{worker} failed. {fault}")

    def _hand_on(self, errand_id: str, why: str) -> None:
        given, left = self._errands[errand_id], self._deadline - time.monotonic()
        self._withdraw(errand_id)
        if left > 0:
            self._progress.warn(f"Attempt {given.number} is queued again: the worker {why}")
            budget = replace(given.budget, seconds=min(given.budget.seconds, left))
            self.give(given.model_copy(update={"budget": budget}))

    def _enqueue(self, errand_id: str, assignment: Assignment) -> None:
        """DBOS takes a workflow id once, so this may be repeated."""
        self._errands[errand_id] = assignment
        self._queue.enqueue(
            {
                "workflow_name": "errand",
                "queue_name": ATTEMPTS,
                "workflow_id": errand_id,
                "app_version": VERSION,
            },
            errand_id,
        )

    def _withdraw(self, errand_id: str) -> None:
        """Its worker stops when it misses the row, and the workflow ends by itself."""
        self._errands.pop(errand_id, None)
        with self._home.transaction() as session:
            session.exec(delete(Errand).where(col(Errand.id) == errand_id))

    def _rows(self) -> list[Errand]:
        return self._home.all(select(Errand).where(Errand.run == self._run))
