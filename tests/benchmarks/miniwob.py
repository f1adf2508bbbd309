"""The operator loop on MiniWoB++ pages, from pixels: `make bench BENCH=miniwob`.

It uses the configured vision model, the shipped parser in its container, and each page's own
reward. The pages come from the `miniwob` package, which is not part of Coldframe.
"""

import argparse
import functools
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution

from operators.loop import Budget, operate
from operators.prompt import Manner
from operators.reading import ContainedParser
from operators.screen import open_screen
from supervisor.cli.terminal import command
from supervisor.models.choice import choose_model, choose_vision_model
from supervisor.models.pool import ModelPool
from supervisor.models.sight import Sight
from supervisor.targets.evaluator import open_sandbox
from supervisor.targets.registry import source_of

TASKS = [
    "click-button",
    "click-link",
    "click-checkboxes",
    "click-tab-2",
    "click-collapsible",
    "enter-text",
    "login-user",
    "simple-arithmetic",
    "navigate-tree",
    "scroll-text-2",
]
ZOOM = 3
SIZE = (160 * ZOOM, 210 * ZOOM)
GOAL = "Do what the text at the top of the page asks."
BEGIN = "seed => { core.EPISODE_MAX_TIME = 36e5; Math.seedrandom(seed); core.startEpisodeReal() }"


class Episode:
    def __init__(self, screen):
        self.screen, self.steps = screen, []

    def saw(self, step):
        self.steps.append(step)

    def heed(self):
        return 0

    def is_finished(self):
        return self.screen.page.evaluate("WOB_DONE_GLOBAL")

    @property
    def solved(self):
        return self.is_finished() and self.screen.page.evaluate("WOB_RAW_REWARD_GLOBAL") == 1


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def pages():
    folder = distribution("miniwob").locate_file("miniwob/html")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Quiet, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}/miniwob"
        server.shutdown()


def play(url, seed, **loop):
    with open_screen(url, SIZE, ZOOM) as screen:
        screen.page.evaluate(BEGIN, str(seed))
        episode = Episode(screen)
        ending = operate(screen, GOAL, watcher=episode, budget=Budget(steps=15), **loop)
        return episode.solved, episode.steps, ending


def main():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("tasks", nargs="*", default=TASKS)
    flags.add_argument("--seed", type=int, default=1)
    asked = flags.parse_args()
    with command() as (home, terminal), ModelPool(home.settings, terminal) as models:
        settings, solved = home.settings, 0
        choice = choose_vision_model(settings, choose_model(settings, example=True))
        space = settings.space_of(choice.name)
        terminal.say(f"Model: {choice}")
        with open_sandbox(settings, terminal) as sandbox, pages() as site:
            for task in asked.tasks:
                terminal.doing(task)
                won, steps, ending = play(
                    f"{site}/{task}.html",
                    asked.seed,
                    eyes=Sight(models.open(choice), terminal.should_stop, asked.seed),
                    parse=ContainedParser(source_of(home, settings.parser).files, sandbox),
                    manner=Manner(space, settings.dialect, settings.click_labels),
                )
                solved += won
                terminal.say(f"{task:20} {'solved' if won else 'FAILED'} in {len(steps)} steps")
                if not won:
                    for step in steps:
                        terminal.say(f"    {step.action or step.reply!r} -> {step.outcome}")
                    terminal.say(f"    {ending}")
        terminal.result({}, f"{solved} of {len(asked.tasks)} solved")


if __name__ == "__main__":
    main()
