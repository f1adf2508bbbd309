"""One operator step without the model, beside Playwright's own screenshot and click.

Both sides work ZenCode's real page in one browser, clicking the message box and the task in turns,
so that every click changes the screen. Our step is the whole of `operate`: the screenshot, the
prompt, the shipped parser in a fresh container, the click, the wait for the page to settle, and
the film's frame in a real home. A stand-in model sleeps for a second, which is not counted; the
parser's container gets ready meanwhile. The second figure has a model that answers at once, so
nothing overlaps. Playwright's side pauses as the model does. Medians, the sides taking turns.
Our screenshot is the same picture in Chromium's quicker PNG encoding, about a fifth larger.
"""

import json
import tempfile
import threading
import time
from contextlib import closing
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import median

from operators.loop import Budget, operate
from operators.prompt import Manner
from operators.reading import ContainedParser
from operators.screen import open_screen
from quarantine.snapshot import Snapshot
from supervisor.cycles.page_attempt import GOAL, _Frames
from supervisor.models.sight import Sight
from supervisor.settings import Settings
from supervisor.store.events import AttemptTranscript, CycleProgress
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.targets.built_in import shipped_files
from tests.benchmarks.speed.figure import Figure
from tests.benchmarks.speed.warm import warm_sandbox
from zencode.model import Reply
from zencode.page_session import PageScore, PageSession
from zencode.session import AgentSetup
from zencode.web.page import serving_page
from zencode.workspace import Workspace

PLACES = ((630, 630), (200, 450))
ROUNDS, BLOCK = 2, 6  # an operator that does one thing a third time is stuck, so the clicks vary


class Clicker:
    """A model that notes when it was asked, and when it had answered."""

    def __init__(self, seconds):
        self.seconds, self.calls = seconds, []

    def reply(self, prompt, should_stop):
        asked, (x, y) = time.perf_counter(), PLACES[len(self.calls) % 2]
        time.sleep(self.seconds)
        text = json.dumps({"action": "click", "x": x + len(self.calls), "y": y})
        self.calls.append((asked, time.perf_counter()))
        return Reply(text=f"I see the page. {text}")


def measure() -> list[Figure]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Home(Settings(home=Path(folder), database_url=None))) as home,
        warm_sandbox() as sandbox,
    ):
        blank = dict.fromkeys(("target", "base", "config", "cases"), "")
        home.save(run := CycleRow(**blank, model={}, seed=0))
        transcript = AttemptTranscript(home, run.id, 1)
        progress = CycleProgress(home, run.id, threading.Event())
        page_session = PageSession(
            "Trim the text and put it in capitals.",
            Workspace(Snapshot({}), [], []),
            AgentSetup(Snapshot({}), sandbox, None, None),
            check=lambda *_: PageScore("4 of 12 pass", None, ""),
            transcript=transcript,
            style="tools",
            seed=0,
        )
        files = {path: (data, False) for path, data in shipped_files("action-parser").items()}
        parse = ContainedParser({p: f for p, f in files.items() if p.endswith(".py")}, sandbox)
        with page_session, serving_page(page_session, "shout") as url, open_screen(url) as screen:

            def ours(seconds):
                sight = Sight(model := Clicker(seconds), progress.should_stop)
                frames = _Frames(page_session, sight, transcript, progress)
                loop = {"eyes": sight, "parse": parse, "watcher": frames, "manner": Manner()}
                operate(screen, GOAL, **loop, budget=Budget(steps=BLOCK))
                assert len(model.calls) == BLOCK
                return [asked - answered for (_, answered), (asked, _) in pairwise(model.calls)]

            def theirs():
                for place in islice(cycle(PLACES), BLOCK):
                    time.sleep(1)
                    began = time.perf_counter()
                    screen.page.mouse.click(*place)
                    screen.page.screenshot()
                    yield time.perf_counter() - began

            own, other = [], []
            for _ in range(ROUNDS):
                other += theirs()
                own += ours(1)
            rushed = ours(0)
    beside = ("ms", "Playwright's screenshot and click", 1000 * median(other))
    return [
        Figure("an operator step, without the model", 1000 * median(own), *beside, aim=1.5),
        Figure("an operator step, with a model that takes no time", 1000 * median(rushed), *beside),
    ]
