"""What the queue's commands print: each result once as JSON and once in words."""

from textwrap import indent
from typing import Any

from rich.text import Text

from supervisor.cli.output.cycles import candidate_json, verdict_text
from supervisor.cli.terminal import Terminal
from supervisor.durations import when
from supervisor.queue.nights import unfinished_night
from supervisor.queue.report import Result, report_on, waiting_results
from supervisor.store.home import Home
from supervisor.store.tables.queue import Night, QueueEntry
from supervisor.web.address import where_to_find

_TASK_WIDTH = 80


def show_added(terminal: Terminal, entry: QueueEntry) -> None:
    words = f"Entry {entry.id}, on {entry.target}, is in the queue."
    terminal.result(
        {"entry": _entry_json(Result(entry))}, words, "Start with `coldframe queue run --for 8h`."
    )


def show_queue(home: Home, terminal: Terminal) -> None:
    night = unfinished_night(home)
    begun = report_on(home, night, overlaps=False).results if night else []
    results = [one for one in begun if not one.entry.ended] + waiting_results(home)
    lines = [f"{_title(one)}  {one.flags}".rstrip() + f"  ({one.status})" for one in results]
    value = {"cycles": [_entry_json(result) for result in results]}
    terminal.result(value, *lines or ["The queue is empty."])


def show_night(home: Home, terminal: Terminal, night: Night | None) -> list[Result]:
    """Returns what it has shown: the night's cycles, then those that still wait."""
    if not night:
        terminal.result({"cycles": [], "night": None}, "The queue has not run yet.")
        return []
    report = report_on(home, night)
    night, results = report.night, report.results + waiting_results(home)
    title = f"The night of {when(night.created)} ({report.status}): {report.headline}"
    lines: list[str | Text] = ["", Text(title, "bold"), f"It took {report.cost}."]
    lines += [f"{night.outcome} {night.remedy}"] if night.outcome else []
    for result in results:
        lines += ["", *_lines(result)]
    lines += ["", f"See it {where_to_find(home, f'/queue/nights/{night.id}')}"]
    whole = {"status": report.status, "tokens": report.tokens, "seconds": round(report.seconds, 1)}
    cycles = [_result_json(home, result) for result in results]
    terminal.result({"cycles": cycles, "night": {"id": night.id, **whole}}, *lines)
    return results


def _title(result: Result) -> str:
    task = Text(" ".join((result.task or "").split()))
    task.truncate(_TASK_WIDTH, overflow="ellipsis")
    return f"{result.entry.id}. {result.entry.target}{f': {task}' if task else ''}"


def _lines(result: Result) -> list[str | Text]:
    title, candidate = Text(_title(result), "bold"), result.candidate
    if result.status == "waiting":
        return [title, "   It waits in the queue."]
    more = [f"It took {result.cost}.", *result.notes, result.advice]
    if candidate:
        more.append(f"Candidate {candidate.id}{', from a replay' if candidate.replay else ''}.")
    if result.is_worth_repeating:
        more.append(f"To repeat it: coldframe queue again {result.entry.id}")
    verdict = Text.assemble("   ", verdict_text(result.word), f": {result.line}")
    return [title, verdict, *(indent(line, "   ") for line in more if line)]


def _entry_json(result: Result) -> dict[str, Any]:
    entry = result.entry
    return {"id": entry.id, "target": entry.target, "task": result.task, "status": result.status}


def _result_json(home: Home, result: Result) -> dict[str, Any]:
    entry, failed = result.entry, result.entry.ended and result.entry.outcome
    return _entry_json(result) | {
        "candidate": result.candidate and candidate_json(home, result.candidate),
        "tokens": result.tokens,
        "seconds": round(entry.seconds, 1),
        "dollars": entry.dollars,
        "attempts": result.attempts,
        "cycle": result.cycle and result.cycle.id,
        "reason": result.line,
        "advice": result.advice,
        "overlaps": [{"id": other, "files": files} for other, files in result.overlaps.items()],
        "error": {"message": entry.outcome, "remedy": entry.remedy} if failed else None,
    }
