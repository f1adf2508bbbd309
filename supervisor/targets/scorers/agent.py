"""The `agent` scorer: a version of ZenCode works on small tasks whose checks it cannot reach."""

import json
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from pydantic import BaseModel, ValidationError

from corpus.casefiles.reading import parse_cases
from corpus.cases import Case
from corpus.errors import CorpusError
from corpus.scorer import Batch, Observation, Usage
from corpus.scorers.agent import AgentConfig, BaseAgentScorer
from corpus.scorers.function import FunctionScorer
from corpus.target import ScoreConfig
from quarantine.snapshot import File, Snapshot
from sandbox.errors import Stopped
from sandbox.process import POLL_SECONDS
from supervisor.models.choice import Choice, choose_model
from supervisor.settings import Settings
from supervisor.targets.scorers.model import ModelScorer
from supervisor.targets.scorers.traces import Trace, grouped
from zencode.model import Model, Prompt, Reply
from zencode.page_session import PageScore, PageSession
from zencode.session import AgentSetup, Budget, Ending, Session, Style
from zencode.workspace import Workspace

_STEPS, _TOKENS = 8, 40_000  # for each task

_Checks = Mapping[str, Sequence[Case]]  # by the function that they call


class _Task(BaseModel, extra="forbid"):
    task: str
    files: dict[str, str]
    entry: str


class _Taciturn:
    """A model that gives the agent no reason to go on."""

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        return Reply(text="Done.")


@dataclass(frozen=True)
class AgentScorer(BaseAgentScorer, ModelScorer):
    """Every version gets the same model, the same seed for each task, and the same budget."""

    config: AgentConfig
    conversing: set[str] = field(default_factory=set, repr=False, compare=False)  # seen to, by hash

    @classmethod
    def choose(cls, settings: Settings) -> Choice:
        """The built-in target can be tried with no model of one's own."""
        return choose_model(settings, settings.scoring_model, example=True)

    def observe(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        tasks = [(case, *_read(case)) for case in cases]
        if not cases:
            return Batch([])
        if snapshot.hash not in self.conversing and (broken := self._cannot_converse(snapshot)):
            return Batch.unrun(cases, broken)
        self.conversing.add(snapshot.hash)
        model, doing = self._open(), f"Running ZenCode on the {cases[0].split} tasks"
        results = self._side_by_side(
            lambda own, task: own._observe_one(snapshot, model, *task), tasks, doing
        )
        return Batch([one for one, _ in results], usage=sum((used for _, used in results), Usage()))

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        if most == 1:  # a tiny model has no use for a trace
            return super().describe(failures, most)
        model = f"It worked with {self.choice.name}, which you cannot ask."
        if limit := self.config.max_tokens:
            model += f" A reply was cut off after {limit} tokens."
        return f"{model} These are the visible tasks that it failed.\n\n{grouped(failures, most)}"

    def question(self, case: Case) -> str:
        return f"ZenCode on “{_read(case)[0].task.splitlines()[0]}”"

    def answer(self, case: Case) -> str:
        return "make every check pass"

    def _observe_one(
        self, agent: Snapshot, model: Model, case: Case, task: _Task, checks: _Checks
    ) -> tuple[Observation, Usage]:
        budget = Budget(_STEPS, _TOKENS, self.config.case_timeout, reply=self.config.max_tokens)
        setup = AgentSetup(agent, self.sandbox, model, budget)
        start = Snapshot({path: File(text.encode()) for path, text in task.files.items()})
        workspace, trace = Workspace(start, ["**"], []), Trace()
        style: Style = "fence" if self.choice.is_tiny and workspace.only_file else "tools"
        seed = zlib.crc32(task.task.encode(), self.run)
        trace.record_files(task.files)
        with Session(setup, workspace, trace, seed) as session:
            ending = session.send(task.task, style)
        is_changed = workspace.snapshot != start
        fault = self._fault(workspace.snapshot, checks, trace) if is_changed else "changed nothing"
        if fault and ending != Ending.DONE:
            fault = f"ended early, and {fault}"
        last = (
            f"; the model last said {session.replies[-1].text[:200]!r}" if session.replies else ""
        )
        outcome = f"{fault or 'passed every check'} ({style} style, {ending}{last})"
        trace.record("end", f"{style} style, {ending}")
        details = str(trace) if fault and case.split == "visible" else ""
        usage = sum(map(self._usage, session.replies), Usage())
        return Observation(case, float(not fault), outcome, details), usage

    def _fault(self, files: Snapshot, checks: _Checks, trace: Trace) -> str | None:
        """The files are judged, in other containers. What the agent says is not."""
        for place, (entry, cases) in enumerate(checks.items()):
            scorer = FunctionScorer(ScoreConfig(entry=entry), self.sandbox)
            if (batch := scorer.observe(files, cases)).broken:
                trace.record("check", batch.broken)
                return "left code that does not load"
            if failures := batch.failures:
                trace.record("check", scorer.describe(failures, 1).partition("\n- ")[2])
                if place:
                    return "got one function right, and left another wrong"
                is_wrong = failures[0].outcome.startswith("returned")
                return f"left code that {'gives a wrong answer' if is_wrong else 'raises an error'}"
        return None

    def _cannot_converse(self, agent: Snapshot) -> str | None:
        """Send two messages through the real page. Both turns must end."""
        from zencode.web.page import serving_page

        setup = AgentSetup(agent, self.sandbox, _Taciturn(), Budget(steps=20, seconds=30))
        page_session = PageSession(
            "Say that you are done.",
            Workspace(Snapshot({"a.py": File(b"a = 1\n")}), ["a.py"], []),
            setup,
            check=lambda snapshot, should_stop: PageScore("", None, "No case fails."),
            transcript=Trace(),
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


def _read(case: Case) -> tuple[_Task, _Checks]:
    """A check calls the task's entry, unless it names one of its own."""
    try:
        task = _Task.model_validate(case.args[0])
        lines: dict[str, list[str]] = {}
        for check in case.expected:
            rest = {key: value for key, value in check.items() if key != "entry"}
            lines.setdefault(check.get("entry", task.entry), []).append(json.dumps(rest))
        for entry in (task.entry, *lines):
            ScoreConfig(entry=entry)
    except (ValidationError, TypeError, IndexError, AttributeError):
        lines = {}
    if not lines:
        raise CorpusError(
            f"The case {case.id} is not a coding task.",
            'Its "input" needs task, files and entry, and its "expected" is a list of cases.',
        )
    name = f"the checks of {case.id}"
    return task, {
        entry: parse_cases("\n".join(texts).encode(), name).cases for entry, texts in lines.items()
    }
