"""Templates, in which everything is escaped."""

import json
import re
from contextvars import ContextVar
from pathlib import Path
from textwrap import indent
from typing import Any

from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from operators.coordinates import SIZE
from supervisor.agents.catalogue import label
from supervisor.durations import roughly, span, when
from supervisor.web.widgets.diff import side_by_side
from supervisor.web.widgets.highlight import visible

SAMPLE: ContextVar[str | None] = ContextVar("sample", default=None)
"""While the demo answers a request: the address of its ZenCode page."""

_BRIEF = 140  # characters
_FOLDER = Path(__file__).parent / "templates"
_TEMPLATES = Environment(
    loader=FileSystemLoader([_FOLDER, *_FOLDER.glob("*/")]),  # a template goes by its file name
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _called(call: dict[str, str]) -> str:
    """A tool call with each argument as text of its own, not as escaped JSON."""
    try:
        arguments = {key: str(value) for key, value in json.loads(call["arguments"]).items()}
    except (ValueError, AttributeError, RecursionError):
        return f"{call['name']} {call['arguments']}"
    short = [f"{key}={text}" for key, text in arguments.items() if "\n" not in text]
    long = [f"{key}:\n{indent(text, '  ')}" for key, text in arguments.items() if "\n" in text]
    return "\n".join([" ".join([call["name"], *short]), *long])


def _counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`<\n]+)`", r"<code>\1</code>", str(visible(text))))


def _brief(text: str) -> Markup:
    """Prose for a list. Code that the cut falls in is still shown as code."""
    short = _TEMPLATES.call_filter("truncate", text, [_BRIEF])
    return _prose(f"{short}`" if short != text and short.count("`") % 2 else short)


_TEMPLATES.filters["called"] = _called
_TEMPLATES.filters["agent"] = label
_TEMPLATES.filters["side_by_side"] = side_by_side
_TEMPLATES.filters["counted"] = _counted
_TEMPLATES.globals["screen"] = SIZE
_TEMPLATES.filters["visible"] = visible
_TEMPLATES.filters["prose"] = _prose
_TEMPLATES.filters["brief"] = _brief
_TEMPLATES.filters["when"] = when
_TEMPLATES.filters["span"] = span
_TEMPLATES.filters["roughly"] = roughly


def page(template: str, code: int = 200, **values: Any) -> HTMLResponse:
    html = _TEMPLATES.get_template(template).render(values, sample=SAMPLE.get())
    return HTMLResponse(html.encode(errors="replace"), code)


def download(data: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, headers=headers, media_type="application/octet-stream")


def problem(
    code: int, message: str, remedy: str, back: str | None = None, field: str = ""
) -> HTMLResponse:
    return page("problem.html", code, message=message, remedy=remedy, back=back, field=field)
