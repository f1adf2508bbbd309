"""A scripted model for the goal loop's questions, plugins, and a short way to a goal's rows."""

import json

from supervisor.candidates import decide
from supervisor.goals.status import inbox, records
from supervisor.goals.status.answers import answer
from supervisor.store.evidence import newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate
from supervisor.store.tables.goals import Goal
from tests.support.model_server import calls
from tests.support.project import write_files
from tests.support.tables import settings_with_tables

_OPENINGS = {
    "ethics": "You are the ethics gate",
    "proposal": "Turn this goal",
    "task": "You plan the next task",
    "review": "You review an agent",
    "rating": "Answer this question",
    "plan": "The goal:",
}


class Brain:
    """Answers each kind of question from its own list, and keeps to the last item of each.

    An item of `work` is what ZenCode does in one task: files to write, or words alone.
    """

    def __init__(self, server, **scripts):
        usual = {
            "ethics": [{"verdict": "pass"}],
            "review": [{"verdict": "pass", "reason": "Good."}],
        }
        self.scripts, self.asked = usual | scripts, {}
        self._doing, self._report = "Done.", "Done."
        server.script = [self]

    def __call__(self, request):
        first, last = request["messages"][0], request["messages"][-1]
        if first["role"] != "system":
            kind = next(k for k, words in _OPENINGS.items() if first["content"].startswith(words))
            item = self._next(kind, first["content"])
            return json.dumps(item) if isinstance(item, dict) else item
        if len(request["messages"]) == 2:
            self._doing = self._next("work", last["content"])
            if isinstance(self._doing, dict):
                [(path, content)] = self._doing.items()
                return calls("write_file", path=path, content=content)
        return "Done." if isinstance(self._doing, dict) else self._doing

    def _next(self, kind, question):
        self.asked.setdefault(kind, []).append(question)
        script = self.scripts.get(kind) or ["I cannot say."]
        return script.pop(0) if len(script) > 1 else script[0]


class Rows:
    """The home as a test sees it, and the person's hand on the dashboard."""

    def __init__(self):
        self.home = Home(settings_with_tables())

    def close(self):
        self.home.close()

    def goal(self, goal):
        return self.home.get(Goal, goal if isinstance(goal, str) else goal.id)

    def tasks(self, goal):
        return records.tasks_of(self.home, self.goal(goal))

    def notes(self, goal, kind):
        return [
            n.text for n in records.goal_events(self.home, self.goal(goal).id) if n.kind == kind
        ]

    def asks(self, kind=None):
        return [ask for ask in inbox.open_items(self.home) if kind in (None, ask.kind)]

    def answer(self, kind, *, yes=True, text=""):
        [ask] = self.asks(kind)
        answer(self.home, ask.id, yes=yes, text=text)

    def plugin(self, code):
        write_files(self.home.folder, {"plugins/mine.py": f"from supervisor.api import *\n{code}"})


def to_rest(goals, goal):
    while (goal := goals.step(goal.id)).status == "active":
        assert goal.loops < 40
    return goal


SCORE = ["score:min:0.9"]


def shout(*versions):
    return [{"shout.py": code} for code in versions]


def apply(home, candidate_id):
    sha256, scoring = home.get(Candidate, candidate_id).sha256, newest_scoring(home, candidate_id)
    decide.apply(home, candidate_id, sha256=sha256, scoring_id=scoring.id, reason="Because.")


def add(cli, project, *more):
    return cli.json("goal", "add", "Shout well", "--target", project, *(more or ("--dim", *SCORE)))[
        "goal"
    ]["id"]


REVENUE = ["revenue:min:200"]
DAY = 86_400
