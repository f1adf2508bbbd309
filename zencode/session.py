"""The host side of ZenCode: it answers the agent's requests, and counts the budget."""

import json
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, Protocol, Self

from pydantic import ValidationError

from quarantine.snapshot import Snapshot
from sandbox.errors import Stopped
from sandbox.process import Job
from sandbox.sandbox import Sandbox
from zencode.errors import BadReply, PromptTooLong
from zencode.model import Model, Prompt, Reply
from zencode.orientation import orientation
from zencode.protocol import ASK, LONGEST_LINE, AskMessage, AskModel, AskRead, AskRun, AskWrite
from zencode.workspace import Refused, Workspace

Style = Literal["tools", "fence", "rewrite"]

_COMMAND_SECONDS = 60
_REQUESTS_PER_STEP = 50
_CHANCES_TO_SHORTEN = 3
_CHARACTERS_PER_TOKEN = 3


class Ending(StrEnum):
    DONE = "done"
    STEPS = "out of steps"
    TOKENS = "out of tokens"
    TIME = "out of time"
    CONTEXT = "out of context"
    CRASHED = "the agent crashed"
    FAILED = "the server failed on the model's reply"


@dataclass(frozen=True)
class Budget:
    steps: int = 30  # replies from the model
    tokens: int = 200_000
    seconds: float = 1800
    context: int = 32_000  # tokens in one prompt; the agent is told, and shortens its history
    reply: int | None = None  # tokens in one reply, if fewer than the model is allowed


class Transcript(Protocol):
    """Written by the host from what it did, so the agent cannot embellish it."""

    def record(self, kind: str, text: str, **details: Any) -> None: ...


@dataclass(frozen=True)
class AgentSetup:
    """A version of the agent, and all that it works with."""

    agent: Snapshot
    sandbox: Sandbox
    model: Model
    budget: Budget


class Session:
    """One conversation with one agent in one container, under one budget."""

    def __init__(
        self, setup: AgentSetup, workspace: Workspace, transcript: Transcript, seed: int
    ) -> None:
        self.replies: list[Reply] = []
        self._workspace, self._transcript, self._seed = workspace, transcript, seed
        self._sandbox, self._model, self._budget = setup.sandbox, setup.model, setup.budget
        self._deadline = time.monotonic() + setup.budget.seconds
        self._requests_left = setup.budget.steps * _REQUESTS_PER_STEP
        self._waiting = False
        self._refusals = 0  # of prompts as too long, since the last reply
        self._is_tight = False
        job = Job(["python3", "main.py"], setup.agent.files, setup.budget.seconds)
        self._process = setup.sandbox.start(job)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._process.close()

    @property
    def is_listening(self) -> bool:
        """Whether its last turn ended well, and there is time for another."""
        return self._waiting and self._seconds_left > 0

    @property
    def tokens(self) -> int:
        return sum(reply.tokens for reply in self.replies)

    def send(self, text: str, style: Style = "tools") -> Ending:
        """Give the agent a message and serve it until its turn ends.

        After any ending but DONE the session is over. Faults of the engine and of the model's
        server are raised, and so is Stopped.
        """
        if not self._waiting and (ending := self._serve()) != Ending.DONE:
            return ending
        self._transcript.record("message", text)
        budget, room = self._budget, self._budget.context * _CHARACTERS_PER_TOKEN
        self._answer(
            text=text,
            style="tools" if style == "tools" else "fence",  # an edited agent may know only these
            rewrite=style == "rewrite",
            files=list(self._workspace.snapshot.files),
            editable=list(self._workspace.editable),
            only_file=self._workspace.only_file,
            room=room,
            orientation=orientation(self._workspace, budget.steps, budget.seconds, room),
        )
        return self._serve()

    def _serve(self) -> Ending:
        self._waiting = False
        while (line := self._process.read_line(LONGEST_LINE)) is not None:
            self._requests_left -= 1
            if self._requests_left < 0:
                return Ending.STEPS
            if self._seconds_left <= 0:
                return Ending.TIME
            try:
                request = ASK.validate_json(line)
            except ValidationError:
                return self._crashed(f"It sent a line that is no request: {line[:200]!r}")
            if isinstance(request, AskMessage):
                self._waiting = True
                return Ending.DONE
            if not isinstance(request, AskModel):
                self._use_tool(request)
            elif ending := self._ask_model(request):
                return ending
        result = self._process.finish()
        if result.cap == "time":
            return Ending.TIME
        if self._refusals:  # a version of the agent that cannot shorten its prompt
            return Ending.CONTEXT
        return self._crashed(f"{result.ending}\n{result.tail(1000)}")

    def _ask_model(self, request: AskModel) -> Ending | None:
        if len(self.replies) >= self._budget.steps:
            return Ending.STEPS
        if self.tokens >= self._budget.tokens:
            return Ending.TOKENS
        prompt = Prompt(
            messages=[message.model_dump(exclude_none=True) for message in request.messages],
            tools=[tool.model_dump() for tool in request.tools],
            seed=(self._seed * 1000 + len(self.replies)) % 2**31,
            max_tokens=min(
                self._budget.tokens - self.tokens, self._budget.reply or self._budget.tokens
            ),
            earlier=tuple(self.replies),
            is_tight=self._is_tight,
        )
        try:
            reply = self._model.reply(
                prompt, lambda: self._sandbox.should_stop() or self._seconds_left <= 0
            )
        except PromptTooLong as error:
            self._transcript.record("trouble", f"{error} {error.remedy}", cause=str(error))
            self._refusals, self._is_tight = self._refusals + 1, True
            if self._refusals > _CHANCES_TO_SHORTEN:
                return Ending.CONTEXT
            self._answer(refused="the prompt is too long")
            return None
        except BadReply as error:
            self._transcript.record("trouble", str(error), cause=str(error))
            return Ending.FAILED
        except Stopped:
            if self._sandbox.should_stop():
                raise
            return Ending.TIME
        self._refusals = 0
        self.replies.append(reply)
        self._transcript.record("reply", reply.text, seed=prompt.seed, reply=reply.model_dump())
        # No version of the agent gets to see thinking or a cut-off reply, so neither becomes code.
        usable = Reply(text="") if reply.cut_off else reply
        self._answer(**usable.model_dump(include={"text", "calls"}), cut_off=reply.cut_off)
        return None

    def _use_tool(self, request: AskRead | AskWrite | AskRun) -> None:
        try:
            if isinstance(request, AskRead):
                self._answer(text=self._workspace.read(request.path))
            elif isinstance(request, AskWrite):
                self._workspace.write(request.path, request.text)
                self._transcript.record("write", request.path)
                self._answer()
            else:
                seconds = min(_COMMAND_SECONDS, self._seconds_left)
                before = self._workspace.snapshot
                output = self._workspace.run(request.command, self._sandbox, seconds)
                self._transcript.record("run", request.command, output=output)
                self._answer(output=output, changed=self._workspace.snapshot != before)
        except Refused as why:
            self._transcript.record("refused", str(why)[:1000])
            self._answer(refused=str(why))

    def _answer(self, **fields: Any) -> None:
        self._process.write(json.dumps(fields).encode() + b"\n")

    def _crashed(self, how: str) -> Ending:
        self._transcript.record("trouble", f"The agent crashed. {how}")
        return Ending.CRASHED

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()
