"""Results go to standard output; progress and errors go to standard error."""

import json
import re
import signal
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any

import typer
from rich.console import Console
from rich.text import Text

from supervisor.cli.start import end_imports
from supervisor.errors import EXPECTED, explain
from supervisor.progress import with_count
from supervisor.settings import load_settings
from supervisor.store.home import Home

if TYPE_CHECKING:
    from rich.progress import Progress

INTERRUPTED = 130
_LOG_EVERY_SECONDS = 15


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self._out = Console(soft_wrap=True)
        self._err = Console(stderr=True, soft_wrap=True)
        self._live: Progress | None = None
        self._doing = ""
        self._logged = time.monotonic()

    def say(self, text: str, style: str = "") -> None:
        self._logged = time.monotonic()
        self._err.print(_inert(Text(text, style)))

    def warn(self, text: str) -> None:
        self.say(f"Warning: {text}", "yellow")

    def doing(self, text: str, done: int = 0, total: int = 0) -> None:
        words = with_count(text, done, total)
        if self._err.is_terminal:
            self._live = live = self._live or _progress_line(self._err)
            live.start()
            live.tasks[0].total = total or None
            live.update(live.task_ids[0], description=words, completed=done)
        elif words != self._doing and time.monotonic() - self._logged > _LOG_EVERY_SECONDS:
            self._doing = words
            self.say(words)

    def should_stop(self) -> bool:
        return False  # Ctrl-C arrives as KeyboardInterrupt

    def confirm(self, question: str) -> bool:
        return sys.stdin.isatty() and typer.confirm(question, err=True)

    def result(self, value: Mapping[str, Any], *lines: str | Text) -> None:
        self.rest()
        if self.as_json:
            print(json.dumps(value))
        for line in lines:
            (self._err if self.as_json else self._out).print(_inert(Text.assemble(line)))

    def rest(self) -> None:
        if self._live and self._live.live.is_started:
            self._live.stop()


def _progress_line(console: Console) -> "Progress":
    from rich import progress

    line = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    line.add_task("")
    return line


def _inert(text: Text) -> Text:
    """Text from a model or a container must not be able to steer the terminal."""
    text.plain = re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", text.plain)
    return text


@contextmanager
def command(as_json: bool = False) -> Iterator[tuple[Home, Terminal]]:
    with reporting(as_json) as terminal, closing(Home(load_settings())) as home:
        yield home, terminal


@contextmanager
def reporting(as_json: bool = False) -> Iterator[Terminal]:
    """Turn what a person can act on into a cause, a remedy and exit code 1."""
    end_imports()
    for ending in (signal.SIGTERM, signal.SIGHUP):  # clean up as for Ctrl-C, except under nohup
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
    terminal = Terminal(as_json)
    try:
        yield terminal
    except EXPECTED as error:
        message, remedy = explain(error)
        terminal.result({"error": {"message": message, "remedy": remedy}})
        terminal.say(f"Error: {message}", "bold red")
        terminal.say(remedy)
        raise typer.Exit(1) from None
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    finally:
        terminal.rest()
