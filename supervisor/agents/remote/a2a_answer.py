"""What an A2A agent has said so far, and the delivery that it amounts to."""

import json
from collections.abc import Iterable

from a2a.helpers import get_data_parts
from a2a.types import Message, Part, Role, StreamResponse, Task, TaskArtifactUpdateEvent, TaskState

from supervisor.agents.agent import Delivery
from supervisor.models.redact import redact

_LONGEST = 200_000  # characters
_WAITING = {
    TaskState.TASK_STATE_INPUT_REQUIRED: "It asked for more input.",
    TaskState.TASK_STATE_AUTH_REQUIRED: "It asked for a sign-in.",
}
_FAILED = {
    TaskState.TASK_STATE_FAILED: "It failed.",
    TaskState.TASK_STATE_REJECTED: "It rejected the task.",
    TaskState.TASK_STATE_CANCELED: "The task was cancelled on its side.",
}


class Answer:
    def __init__(self, token: str | None) -> None:
        self._token = token
        self.task = Task()  # without an id until the agent has made one
        self._message: Message | None = None

    @property
    def is_over(self) -> bool:
        done = self.task.status.state in (TaskState.TASK_STATE_COMPLETED, *_FAILED)
        return done or (self._message is not None and not self.task.id)

    @property
    def is_settled(self) -> bool:
        return self.is_over or self.task.status.state in _WAITING

    def take(self, event: StreamResponse) -> None:
        match event.WhichOneof("payload"):
            case "message":
                self._message = event.message
            case "task":
                self.task = event.task
            case "status_update":
                self.task.id = event.status_update.task_id
                self.task.status.CopyFrom(event.status_update.status)
                if event.status_update.status.HasField("message"):
                    self.task.history.append(event.status_update.status.message)
            case "artifact_update":
                self.task.id = event.artifact_update.task_id
                self._add(event.artifact_update)

    def delivery(self, failure: str = "") -> Delivery:
        said = _text((self._message or self.task.status.message).parts)
        text = "\n\n".join(filter(None, (_text(a.parts) for a in self.task.artifacts)))
        if ending := (_WAITING | _FAILED).get(self.task.status.state):
            failure = failure or f"{ending} {said}".strip()
        if not failure:
            earlier = [_text(m.parts) for m in self.task.history if m.role == Role.ROLE_AGENT]
            text = text or said or "".join(earlier[-1:])
            failure = "" if text else "It ended without a result."
        return Delivery(report=self._fit(said), text=self._fit(text), failure=self._fit(failure))

    def _add(self, update: TaskArtifactUpdateEvent) -> None:
        new = update.artifact
        old = next((a for a in self.task.artifacts if a.artifact_id == new.artifact_id), None)
        if old is None:
            self.task.artifacts.append(new)
        elif update.append:
            old.parts.extend(new.parts)
        else:
            old.CopyFrom(new)

    def _fit(self, text: str) -> str:
        text = redact(text, self._token)
        return text if len(text) <= _LONGEST else f"{text[:_LONGEST]} [cut]"


def _text(parts: Iterable[Part]) -> str:
    """Text parts are joined as they are, since a stream splits them anywhere."""
    return "".join(p.text if p.HasField("text") else f"\n{_other(p)}\n" for p in parts).strip()


def _other(part: Part) -> str:
    if part.HasField("data"):
        return json.dumps(get_data_parts([part])[0], ensure_ascii=False, sort_keys=True)
    if not part.HasField("raw"):
        return part.url  # named, never fetched
    if part.media_type.startswith("text/") or part.media_type.endswith("json"):
        return part.raw.decode(errors="replace")
    return f"[{part.filename or 'a file'}, {len(part.raw)} bytes, not kept]"
