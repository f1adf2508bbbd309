"""What `score`, `submit` and the cycles' commands print, once as JSON and once in words."""

import re
from typing import Any

from rich.text import Text

from corpus.check import Finding
from supervisor.cli.terminal import Terminal
from supervisor.goals.status.inbox import kept_gains
from supervisor.store.cycle_status import CycleStatus, unfinished_cycles
from supervisor.store.evidence import Counts, evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, CycleRow
from supervisor.web.address import where_to_find

_COLOURS = {"improved": "green", "fixed": "cyan"} | dict.fromkeys(
    ("mixed", "overfit", "unchanged"), "yellow"
)
_TESTS_SHOWN = 3
_OF_A_FAILURE = re.compile(r"(- \S+::|FAILED |ERROR[: ]|FAIL: )")
_REPLAY = Text("Replay: the replies were recorded earlier; the scoring is live.", "magenta")


def report_score(terminal: Terminal, counts: Counts) -> None:
    lines = [f"{what:8} {words}" for what, words in counts.words().items()]
    terminal.result(counts.model_dump(), *lines)


def verdict_text(word: str) -> Text:
    return Text(word, f"bold {_COLOURS.get(word, 'red')}")


def candidate_json(home: Home, candidate: Candidate) -> dict[str, Any]:
    facts = evidence_of(newest_scoring(home, candidate.id)).model_dump(
        mode="json",
        include={"verdict", "reasons", "base", "score", "behaviour", "examined", "runs_to_settle"},
        exclude={"behaviour": {"examples": {"__all__": {"statements"}}}},
    )
    return {"id": candidate.id, "sha256": candidate.sha256, **facts, "replay": candidate.replay}


def report_candidate(home: Home, terminal: Terminal, candidate: Candidate) -> None:
    evidence = evidence_of(newest_scoring(home, candidate.id))
    value = candidate_json(home, candidate)
    lines: list[str | Text] = ["", *([_REPLAY] if candidate.replay else [])]
    lines.append(Text.assemble(verdict_text(candidate.verdict), f": {candidate.headline}"))
    details = {finding.title: _details(finding) for finding in evidence.findings if finding.title}
    lines += next((more for t, more in details.items() if candidate.headline.startswith(t)), [])
    output = (evidence.guard_failure or "").splitlines()[1:]
    lines += [f"    {line}" for line in output if _OF_A_FAILURE.match(line)][:_TESTS_SHOWN]
    functions = evidence.examined.functions.values() if evidence.examined else ()
    for tests in [tests for tests in functions if tests[0].objects][:_TESTS_SHOWN]:
        outcomes = [f"-> {test.outcome}" for test in tests if test.objects][:_TESTS_SHOWN]
        lines += [f"    {line}" for line in (*tests[0].code.splitlines(), *outcomes)]
    for reason in evidence.reasons[1:]:
        lines += [f"  {reason}", *details.get(reason, [])]
    lines += [f"  {what:8} {words}" for what, words in evidence.movements().items()]
    if runs := evidence.runs_to_settle:
        lines.append(f"  To settle it, press “Run {runs} times” on its page.")
    where = where_to_find(home, f"/candidates/{candidate.id}")
    lines += [f"  SHA-256  {candidate.sha256}", "", f"Your source is untouched. Review it {where}"]
    terminal.result({"candidate": value, "replay": candidate.replay}, *lines)


def report_no_candidate(terminal: Terminal, cycle: CycleRow) -> None:
    value = {"candidate": None, "replay": cycle.replay, "reason": cycle.outcome}
    label = [_REPLAY] if cycle.replay else []
    terminal.result(value, "", *label, f"No candidate. {cycle.outcome}", cycle.remedy)


def show_unfinished(home: Home, terminal: Terminal) -> None:
    found, gains = unfinished_cycles(home), _gains(home)
    lines = [line for status in found for line in _status_lines(status, gains)]
    value = {"cycles": [_status_json(status) for status in found]}
    terminal.result(value, *lines or ["No cycle is running, paused or interrupted."])


def show_status(home: Home, terminal: Terminal, status: CycleStatus) -> None:
    terminal.result({"cycle": _status_json(status)}, *_status_lines(status, _gains(home)))


def _gains(home: Home) -> dict[str, str]:
    return {status.cycle.id: words for status, words in kept_gains(home)}


def _status_lines(status: CycleStatus, gains: dict[str, str]) -> list[str]:
    cycle = status.cycle
    more = [f"{status.line} {status.remedy}".strip(), gains.get(cycle.id)]
    if status.can_resume:
        more.append(f"`coldframe resume {cycle.id}` goes on.")
    return [f"{cycle.id} on {cycle.target}: {status.word}", *(f"  {one}" for one in more if one)]


def _status_json(status: CycleStatus) -> dict[str, str]:
    cycle = status.cycle
    return {"id": cycle.id, "target": cycle.target, "status": status.word, "reason": status.line}


def _details(finding: Finding) -> list[str]:
    lines = [*finding.text.splitlines(), *(" | ".join(row) for row in finding.rows)]
    return [f"    {line}" for line in (*lines, *finding.code.splitlines())]
