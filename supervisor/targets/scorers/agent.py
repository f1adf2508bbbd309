"""The `agent` scorer: a version of ZenCode works on small tasks whose checks it cannot reach."""

import json
import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from pydantic import BaseModel, ValidationError

from corpus.casefiles.reading import parse_cases
from corpus.cases import Case
from corpus.errors import CorpusError
from corpus.scorer import Batch, Observation
from corpus.scorers.agent import BaseAgentScorer
from corpus.scorers.function import FunctionScorer
from corpus.target import ScoreConfig
from quarantine.snapshot import File, Snapshot
from sandbox.errors import Stopped
from sandbox.process import POLL_SECONDS
from supervisor.models.choice import Choice, choose_model
from supervisor.settings import Settings
from supervisor.targets.scorers.model import ModelScorer
from zencode.model import Prompt, Reply
from zencode.page_session import PageScore, PageSession
from zencode.session import AgentSetup, Budget, Ending, Session, Style
from zencode.workspace import Workspace

_STEPS, _TOKENS = 8, 40_000  # for each task


class _Task(BaseModel, extra="forbid"):
    task: str
    files: dict[str, str]
    entry: str


class _Unrecorded:
    """Nothing that an agent says about a hidden task is kept."""

    def record(self, kind: str, text: str, **details: Any) -> None:
        pass


class _Taciturn:
    """A model that gives the agent no reason to go on."""

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        return Reply(text="Done.")


@dataclass(frozen=True)
class AgentScorer(BaseAgentScorer, ModelScorer):
    """Every version gets the same model, the same seed for each task, and the same budget."""

    @classmethod
    def choose(cls, settings: Settings) -> Choice:
        """The built-in target can be tried with no model of one's own."""
        return choose_model(settings, settings.scoring_model, example=True)

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        tasks = [_read(case) for case in cases]
        if cases and (broken := self._cannot_converse(snapshot)):
            return Batch.unrun(cases, broken)
        budget = Budget(_STEPS, _TOKENS, self.config.case_timeout)
        observations: list[Observation] = []
        for case, (task, checks) in zip(cases, tasks, strict=True):
            setup = AgentSetup(snapshot, self.sandbox, self._open(), budget)
            self.progress.doing(
                f"Running ZenCode on the {case.split} tasks", len(observations), len(cases)
            )
            observations.append(self._observe_one(setup, case, task, checks))
        return Batch(observations)

    def question(self, case: Case) -> str:
        return f"ZenCode on “{_read(case)[0].task.splitlines()[0]}”"

    def answer(self, case: Case) -> str:
        return "make every check pass"

    def _observe_one(
        self, setup: AgentSetup, case: Case, task: _Task, checks: Sequence[Case]
    ) -> Observation:
        start = Snapshot({path: File(text.encode()) for path, text in task.files.items()})
        workspace = Workspace(start, ["**"], [])
        style: Style = "fence" if self.choice.is_tiny and workspace.only_file else "tools"
        seed = zlib.crc32(task.task.encode(), self.run)
        with Session(setup, workspace, _Unrecorded(), seed) as session:
            ending = session.send(task.task, style)
        if workspace.snapshot == start:
            result, passed = "changed nothing", False
        else:  # the files are judged, in another container; what the agent says is not
            scorer = FunctionScorer(ScoreConfig(entry=task.entry), self.sandbox)
            batch = scorer.observe(workspace.snapshot, checks)
            result, passed = f"passed {batch.passed} of {batch.total} checks", not batch.failures
        last = (
            f"; the model last said {session.replies[-1].text[:200]!r}" if session.replies else ""
        )
        return Observation(case, float(passed), f"{result} ({style} style, {ending}{last})")

    def _cannot_converse(self, agent: Snapshot) -> str | None:
        """Send two messages through the real page. Both turns must end."""
        from zencode.web.page import serving_page

        setup = AgentSetup(agent, self.sandbox, _Taciturn(), Budget(steps=20, seconds=30))
        page_session = PageSession(
            "Say that you are done.",
            Workspace(Snapshot({"a.py": File(b"a = 1\n")}), ["a.py"], []),
            setup,
            check=lambda snapshot, should_stop: PageScore("", None, "No case fails."),
            transcript=_Unrecorded(),
            style="tools",
            seed=0,
        )
        with page_session, serving_page(page_session, "trial") as url:
            form = urlencode({"button": "send", "message": "Hello."}).encode()
            press = Request(url, form, {"Origin": f"http://{urlsplit(url).netloc}"})
            for _ in range(2):
                build_opener(ProxyHandler({})).open(press).close()
                while page_session.state == "working":
                    time.sleep(POLL_SECONDS)
                if page_session.fault:
                    raise page_session.fault
                if self.sandbox.should_stop():
                    raise Stopped
                if page_session.endings[-1] != Ending.DONE:
                    trouble = "".join(text for who, text in page_session.lines if who == "Trouble")
                    why = trouble[-300:] or page_session.endings[-1]
                    return f"it cannot finish a conversation through its page ({why})"
        return None


def _read(case: Case) -> tuple[_Task, Sequence[Case]]:
    try:
        task = _Task.model_validate(case.args[0])
        ScoreConfig(entry=task.entry)
        lines = "\n".join(map(json.dumps, case.expected))
    except (ValidationError, TypeError, IndexError):
        raise CorpusError(
            f"The case {case.id} is not a coding task.",
            'Its "input" needs task, files and entry, and its "expected" is a list of cases.',
        ) from None
    return task, parse_cases(lines.encode(), f"the checks of {case.id}").cases
