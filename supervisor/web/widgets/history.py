"""How a target's source has done over time, read from its verdicts and decisions."""

from dataclasses import dataclass
from itertools import groupby

from sqlmodel import col, select

from supervisor.candidates.status import standing_applies
from supervisor.durations import when
from supervisor.store.evidence import (
    Count,
    Counts,
    Evidence,
    Group,
    evidence_of,
    examiners_counts,
    groups_of,
)
from supervisor.store.home import Home
from supervisor.store.log import STATE_AFTER
from supervisor.store.surveys import Survey
from supervisor.store.tables.core import Candidate, Decision, Scoring
from supervisor.targets.state import TargetState
from supervisor.web.widgets.chart import Chart, Mark, draw
from supervisor.web.widgets.paging import newest

_CANDIDATES = 30


@dataclass(frozen=True)
class Figure:
    """The one number that stands for a score: its metric, or else a pass rate."""

    name: str
    value: float
    words: str

    @classmethod
    def of(cls, counts: Counts) -> "Figure":
        if metric := counts.metric:
            return cls(metric.gauge.name, metric.value, str(metric))
        side, count = "hidden" if counts.hidden.total else "visible", _side(counts)
        share = 100 * count.passed / (count.total or 1)
        return cls(f"{side} cases that pass", share, f"{count.passed} of {count.total}")


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    scoring: Scoring
    evidence: Evidence


@dataclass(frozen=True)
class Gain:
    """What the Applies that still stand have gained, without what a person gained between them."""

    target: str
    before: Figure
    after: Figure
    counts: Counts
    applied: int
    cases: int = 0  # that pass because of them
    examined: int = 0  # tests of the examiner's that do


def gain_of(home: Home, target: str) -> Gain | None:
    """Of the newest few. `before` is what the last one left, less the gain of each."""
    scorings = (
        home.get(Scoring, one.scoring) for one in standing_applies(home, target, _CANDIDATES)
    )
    found = list(map(evidence_of, scorings))
    steps = [(one.own_base, new) for one in found if (new := one.own_score)]
    examined = sum(
        new.passed - old.passed for old, new in (examiners_counts(e.examined) for e in found)
    )
    if not steps:
        return None
    counts = steps[0][1]
    after = Figure.of(counts)
    steps = [step for step in steps if {Figure.of(one).name for one in step} == {after.name}]
    start, cases = counts.model_copy(deep=True), 0
    if start.metric:
        values = [(Figure.of(old).value, Figure.of(new).value) for old, new in steps]
        value = after.value - sum(new - old for old, new in values)
        start.metric.value = max(value, min(0, after.value, *(old for old, _ in values)))
    else:
        cases = sum(_side(new).passed - _side(old).passed for old, new in steps)
        count = _side(start)
        count.total = max(1, count.total - sum(_side(b).total - _side(a).total for a, b in steps))
        count.passed = min(max(0, count.passed - cases), count.total)
    return Gain(target, Figure.of(start), after, counts, len(steps), cases, examined)


def _side(counts: Counts) -> Count:
    return counts.hidden if counts.hidden.total else counts.visible


def scorings_on(home: Home, target: str) -> list[Scored]:
    """Every scoring of the newest candidates, oldest first."""
    rows = newest(home, Candidate, [Candidate.target == target], _CANDIDATES)
    candidates = {candidate.id: candidate for candidate in rows}
    scorings = home.all(select(Scoring).where(col(Scoring.candidate).in_(candidates)))
    scorings.sort(key=lambda scoring: scoring.created)
    return [Scored(candidates[one.candidate], one, evidence_of(one)) for one in scorings]


def score_chart(home: Home, scored: list[Scored]) -> tuple[str, Chart] | None:
    """The source as a line, and each candidate as a dot. With the name of what is drawn."""
    if not scored:
        return None
    latest = scored[-1].evidence.own_base
    name, metric = Figure.of(latest).name, latest.metric
    alike = {s.scoring.id: s for s in scored if Figure.of(s.evidence.own_base).name == name}
    source = [
        _mark(s.scoring.created - 1, s.evidence.own_base, "Your source") for s in alike.values()
    ]
    candidates = {s.candidate.id: s for s in alike.values()}
    decisions = select(Decision).where(col(Decision.candidate).in_(candidates))
    standing: list[str] = []
    for decision in home.all(decisions.order_by(col(Decision.id))):
        state = STATE_AFTER.get(decision.action)
        if state not in ("applied", "undone") or not (one := alike.get(decision.scoring)):
            continue
        others = [name for name in standing if name != decision.candidate]
        if state == "applied":
            counts, standing = one.evidence.own_score, [*others, decision.candidate]
        else:  # nothing has measured the source that an Undo out of order leaves
            is_last = standing[-1:] == [decision.candidate]
            counts, standing = one.evidence.own_base if is_last else None, others
        words = f"After {decision.action.capitalize()}"
        source += [_mark(decision.created, counts, words)] if counts else []
    source.sort(key=lambda mark: mark.at)
    series = {
        "source": [next(same) for _, same in groupby(source, lambda mark: mark.value)],
        "candidates": [
            _mark(s.scoring.created, counts, f"{s.evidence.verdict} candidate", s.candidate)
            for s in candidates.values()
            if (counts := s.evidence.own_score) and Figure.of(counts).name == name
        ],
    }
    if metric:
        return name, draw(series, metric.gauge.show, covering=[0], evenly=True)
    return name, draw(series, lambda share: f"{int(share)}%", covering=[0, 100], evenly=True)


def today(
    state: TargetState, survey: Survey | None, scored: list[Scored]
) -> tuple[Counts, list[Group]] | None:
    """How today's source does, if a survey or a verdict has measured just that."""
    if survey and survey.basis == dict(state.columns):
        return survey.counts, groups_of((r.group, r.passed, r.passed) for r in survey.results)
    found = []
    for one in scored:
        evidence, moved = one.evidence, state.differences(one.scoring)
        if not moved:
            groups = [group.model_copy(update={"after": group.before}) for group in evidence.groups]
            found.append((evidence.own_base, sorted(groups, key=lambda g: g.after / g.total)))
        elif moved == ["the source"] and evidence.snapshot == state.base.hash:
            found += [(counts, evidence.groups)] if (counts := evidence.own_score) else []
    return max(reversed(found), key=lambda pair: bool(pair[1]), default=None)


def _mark(at: float, counts: Counts, what: str, candidate: Candidate | None = None) -> Mark:
    figure = Figure.of(counts)
    words = f"{what}: {figure.words}, {when(at)}"
    if not candidate:
        return Mark(at, figure.value, words)
    return Mark(at, figure.value, words, f"/candidates/{candidate.id}", candidate.verdict)
