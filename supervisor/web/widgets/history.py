"""How a target's source has done over time, read from its verdicts and decisions."""

from dataclasses import dataclass
from itertools import groupby

from sqlmodel import col, func, select

from supervisor.candidates.status import first_apply, newest_apply
from supervisor.durations import when
from supervisor.store.evidence import Counts, Evidence, Group, evidence_of, groups_of
from supervisor.store.home import Home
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
        side, count = (
            ("hidden", counts.hidden) if counts.hidden.total else ("visible", counts.visible)
        )
        share = 100 * count.passed / (count.total or 1)
        return cls(f"{side} cases that pass", share, f"{count.passed} of {count.total}")


@dataclass(frozen=True)
class Scored:
    candidate: Candidate
    scoring: Scoring
    evidence: Evidence


@dataclass(frozen=True)
class Gain:
    """From before the first Apply that still stands to after the newest."""

    target: str
    before: Figure
    after: Figure
    counts: Counts
    applied: int


def gain_of(home: Home, target: str) -> Gain | None:
    status = Candidate.target == target, Candidate.state == "applied"
    if not (applied := home.all(select(func.count()).where(*status))[0]):
        return None
    ends = first_apply(home, target), newest_apply(home, target)
    found = [evidence_of(home.get(Scoring, end.scoring)) for end in ends if end]
    if not found or not (counts := found[-1].own_score):  # it was undone a moment ago
        return None
    after, starts = Figure.of(counts), [Figure.of(evidence.own_base) for evidence in found]
    before = next((start for start in starts if start.name == after.name), after)
    return Gain(target, before, after, counts, applied)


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
    for decision in home.all(select(Decision).where(col(Decision.candidate).in_(candidates))):
        if decision.action in ("apply", "undo") and (one := alike.get(decision.scoring)):
            counts = one.evidence.own_score if decision.action == "apply" else one.evidence.own_base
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
