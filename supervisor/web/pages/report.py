"""Reports, as pages and as Markdown."""

from fastapi import APIRouter, Response

from supervisor.goals.status import reports
from supervisor.store.tables.goals import Goal, GoalRun
from supervisor.web.context import TheHome
from supervisor.web.rendering import download, page

router = APIRouter(prefix="/reports")


@router.get("/{name}")
def show(name: str, home: TheHome) -> Response:
    """`name` is daily, weekly or a run's id, with .md for Markdown."""
    stem = name.removesuffix(".md")
    if stem in reports.PERIODS:
        report = reports.period_report(home, stem)
    else:
        report = reports.run_report(home, home.get(GoalRun, stem))
    if stem != name:
        return download(report.markdown().encode(), f"coldframe-{name}")
    runs = [(one, home.get(Goal, one.goal)) for one in reports.runs_of(home)]
    return page("report.html", report=report, name=name, runs=runs)
