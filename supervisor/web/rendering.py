"""Templates, in which everything is escaped."""

from datetime import datetime
from pathlib import Path
from typing import Any

from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from operators.coordinates import SIZE
from supervisor.web.highlight import visible

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["screen"] = SIZE
_TEMPLATES.filters["visible"] = visible
_TEMPLATES.filters["when"] = lambda at: datetime.fromtimestamp(at).strftime("%-d %b %H:%M")


def page(template: str, code: int = 200, **values: Any) -> HTMLResponse:
    html = _TEMPLATES.get_template(template).render(values)
    return HTMLResponse(html.encode(errors="replace"), code)


def download(data: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, headers=headers, media_type="application/octet-stream")


def problem(code: int, message: str, remedy: str, back: str | None = None) -> HTMLResponse:
    return page("problem.html", code, message=message, remedy=remedy, back=back)
