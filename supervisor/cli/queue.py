"""`coldframe queue run`: start a night or go on with one, and follow it to its end."""

from supervisor.cli.output.queue import show_night
from supervisor.cli.terminal import Terminal
from supervisor.cycles.plan import DownloadOffer
from supervisor.errors import SupervisorError
from supervisor.goals.status.webhook import announce_or_warn
from supervisor.progress import ticks
from supervisor.queue.entries import unfinished_entries
from supervisor.queue.nights import unfinished_night
from supervisor.queue.report import Result
from supervisor.queue.run import start_night
from supervisor.runs.runner import Runner
from supervisor.store.home import Home

_GOES_ON = "The same command goes on from there."


def run_queue(
    home: Home, terminal: Terminal, seconds: float | None, tokens: int | None, download: bool
) -> list[Result]:
    if not (unfinished_entries(home) or unfinished_night(home)):
        terminal.result({"cycles": [], "night": None}, "The queue is empty.")
        return []
    try:
        with Runner(home) as runner:
            try:
                night, thread = start_night(home, runner, terminal, seconds, tokens, download)
            except DownloadOffer as offer:
                if not terminal.confirm(f"{offer} Download it?"):
                    raise
                night, thread = start_night(home, runner, terminal, seconds, tokens, True)
            for _ in ticks(thread):
                pass
    except KeyboardInterrupt:
        terminal.say(f"The queue was interrupted. {_GOES_ON}")
        raise
    if night.status != "finished":
        raise SupervisorError(night.outcome, f"{night.remedy} {_GOES_ON}")
    announce_or_warn(home, terminal)
    return show_night(home, terminal, night)
