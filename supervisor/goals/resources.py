"""The models and sandboxes of one goal, opened when first needed and kept between its loops."""

import json
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Self

from quarantine.snapshot import Snapshot
from supervisor.agents.contained import TaskSetup
from supervisor.cycles.plan import DownloadOffer, choose_for
from supervisor.errors import ModelError
from supervisor.goals.define.dimension import Dimension, dimensions_of
from supervisor.goals.sources.by_dimension import ByDimension
from supervisor.goals.sources.catalogue import read, source_from
from supervisor.goals.sources.scene import Scene, Version
from supervisor.goals.sources.source import Seen, Source
from supervisor.models.choice import Choice, as_claude
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress
from supervisor.roles.coder import CODER
from supervisor.roles.rater import RATER
from supervisor.roles.role import Material, Role
from supervisor.roles.run import ask_role, model_of, object_in
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from supervisor.store.tables.goals import Goal, Task
from supervisor.targets.evaluator import Evaluator, open_evaluator
from supervisor.targets.scorers.model import scoring_tokens
from supervisor.targets.state import TargetState, current_state
from zencode.errors import PromptTooLong

_EVALUATORS = 2  # the source that the work began on, and today's


class GoalResources:
    def __init__(self, home: Home, goal: Goal, progress: Progress) -> None:
        self.home, self.goal, self.progress = home, goal, progress
        self.settings = as_claude(home.settings) if goal.agent == "claude_api" else home.settings
        self.models = ModelPool(self.settings, progress)
        self.tokens = 0  # of answers, since they were last counted
        self.silence = ""  # why there was no answer, the last time
        self._choices: dict[str | None, Choice] = {}
        self._today: dict[str, TargetState] = {}
        self._evaluators: dict[str, tuple[Evaluator, ExitStack]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.models:
            for _evaluator, stack in self._evaluators.values():
                stack.close()

    def choice(self, role: Role = CODER) -> Choice:
        """Raises DownloadOffer and ModelError."""
        name = model_of(role, self.settings) or self.goal.options.model
        if name not in self._choices:
            target = self.home.get(Registration, self.goal.target) if self.goal.target else None
            choice = choose_for(self.settings, name, target, self.goal.options.download)
            self._choices[name] = choice
            self.progress.say(f"Model: {choice}")
        return self._choices[name]

    def answer(self, role: Role, material: Material) -> dict[str, Any] | None:
        """The JSON object in the role's reply. Every caller must be able to do without one."""
        try:
            if (choice := self.choice(role)).is_tiny:
                self.silence = "the model is too small to be asked"
                return None
            reply = ask_role(role, material, self.models.open(choice), self.progress.should_stop)
        except (DownloadOffer, ModelError, PromptTooLong) as error:
            is_absent = isinstance(error, DownloadOffer)
            self.silence = "there is no model" if is_absent else f"the model failed: {error}"
            return None
        self.tokens += reply.tokens
        self.silence = "the model's answer could not be read"
        return None if reply.cut_off else object_in(reply.text)

    def ask(self, question: str) -> dict[str, Any] | None:
        """A data source's own question, which goes to the rater's model."""
        return self.answer(replace(RATER, prompt="{question}"), {"task": {"question": question}})

    def today(self, goal: Goal) -> TargetState:
        """The goal's target, as it was when first asked for since `look_again`."""
        if (name := str(goal.target)) not in self._today:
            self._today[name] = current_state(self.home, self.home.get(Registration, name))
        return self._today[name]

    def look_again(self) -> None:
        self._today.clear()

    def state_of(self, task: Task) -> TargetState:
        return TargetState.kept(self.home, str(self.goal.target), task.basis or {})

    def evaluator(self, state: TargetState) -> Evaluator:
        key = json.dumps([state.columns, state.packages.model_dump(mode="json")])
        if not (kept := self._evaluators.pop(key, None)):
            if len(self._evaluators) >= _EVALUATORS:
                self._evaluators.pop(next(iter(self._evaluators)))[1].close()
            stack = ExitStack()
            opening = open_evaluator(self.settings, state, self.progress, self.models, self.goal.id)
            kept = stack.enter_context(opening), stack
        self._evaluators[key] = kept
        return kept[0]

    def task_setup(self, task_id: str, start: Snapshot) -> TaskSetup:
        """For a contained agent, whose search then goes by the task's dimension."""
        task = self.home.get(Task, task_id)
        goal, state = self.home.get(Goal, task.goal), self.state_of(task)
        dimension = next(one for one in dimensions_of(goal) if one.name == task.dimension)
        evaluator, scorer = self.evaluator(state), None
        own = evaluator.visible.scorer
        if dimension.kind != ("metric" if own.traits.measures else "score"):

            def seen(snapshot: Snapshot) -> Seen:
                return self.read(dimension, snapshot, evaluator)[1]

            scorer = ByDimension(own.config, own.sandbox, dimension, evaluator, seen)
        return TaskSetup(goal.id, state, evaluator.visible.for_task(task.text, start, scorer))

    def read(
        self,
        dimension: Dimension,
        snapshot: Snapshot | None = None,
        evaluator: Evaluator | None = None,
        *,
        is_applied: bool = False,
        entered: str | None = None,
    ) -> tuple[Source, Seen]:
        source = source_from(self.home.folder, dimension.source)
        version = Version(snapshot, evaluator, is_applied) if snapshot and evaluator else None
        seen = read(source, Scene(self.settings, self.progress, self.ask, version, entered))
        self.tokens += scoring_tokens(evaluator.visible.scorer) if evaluator else 0
        return source, seen
