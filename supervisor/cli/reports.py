"""What the commands print: each result once as JSON and once in words."""

from rich.text import Text

from supervisor.cli.terminal import Terminal
from supervisor.store.basis import current_basis
from supervisor.store.evidence import Count, Counts, Evidence, newest_scoring
from supervisor.store.home import Home
from supervisor.store.shipped import kind_of
from supervisor.store.tables import Candidate, Registration, Run
from supervisor.web.address import running_dashboard

_COLOURS = {"improved": "green", "fixed": "green", "overfit": "yellow", "unchanged": "yellow"}
_REPLAY = Text("Replay: the replies were recorded earlier; the scoring is live.", "magenta")
_FEW_HIDDEN = 10


def report_score(terminal: Terminal, counts: Counts) -> None:
    lines = [f"{side:8} {count.passed} of {count.total} pass" for side, count in counts]
    terminal.result(counts.model_dump(), *lines)


def report_candidate(home: Home, terminal: Terminal, candidate: Candidate) -> None:
    evidence = Evidence.model_validate(newest_scoring(home, candidate.id).evidence)
    facts = evidence.model_dump(mode="json", include={"verdict", "reasons", "base", "score"})
    value = {"id": candidate.id, "sha256": candidate.sha256, **facts, "replay": candidate.replay}
    colour = _COLOURS.get(candidate.verdict, "red")
    lines: list[str | Text] = ["", *([_REPLAY] if candidate.replay else [])]
    lines.append(Text.assemble((candidate.verdict, f"bold {colour}"), f": {candidate.headline}"))
    lines += [f"  {reason}" for reason in evidence.reasons[1:]]
    if after := evidence.score:
        lines.append(f"  hidden   {_moved(evidence.base.hidden, after.hidden)}")
        lines.append(f"  visible  {_moved(evidence.base.visible, after.visible)}")
    page = f"/candidates/{candidate.id}"
    dashboard = running_dashboard(home)
    where = (
        f"at {dashboard}{page}" if dashboard else f"with `make run` or `coldframe serve`, at {page}"
    )
    lines += [f"  SHA-256  {candidate.sha256}", "", f"Your source is untouched. Review it {where}"]
    terminal.result({"candidate": value, "replay": candidate.replay}, *lines)


def report_no_candidate(terminal: Terminal, run: Run) -> None:
    value = {"candidate": None, "replay": run.replay, "reason": run.outcome}
    label = [_REPLAY] if run.replay else []
    terminal.result(value, "", *label, f"No candidate. {run.outcome}", run.remedy)


def report_added(home: Home, terminal: Terminal, registration: Registration) -> None:
    corpus = current_basis(home, registration).corpus
    if len(corpus.hidden) < _FEW_HIDDEN:
        terminal.warn(f"Hidden cases: {len(corpus.hidden)}. So few can confirm little; add cases.")
    terminal.result(
        {"target": registration.model_dump()},
        f"Added {registration.name}: {len(corpus.visible)} visible "
        f"and {len(corpus.hidden)} hidden cases.",
        f"Next: coldframe cycle {registration.name}",
    )


def report_targets(terminal: Terminal, targets: list[Registration]) -> None:
    width = max(len(target.name) for target in targets)
    lines = [f"{t.name:{width}}  {kind_of(t) or t.folder}" for t in targets]
    terminal.result({"targets": [target.model_dump() for target in targets]}, *lines)


def _moved(before: Count, after: Count) -> str:
    return f"{before.passed} -> {after.passed} of {after.total}"
