"""The server's side of `static/forms.js`, which sends every form and stays on its page if refused.

A route needs no code for that: it raises. A `FieldError` is shown beside the field that it names,
and any other error at the end of the form.
"""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response

from supervisor.errors import FieldError, explain
from supervisor.web.rendering import problem


def refusal(error: Exception, back: str) -> Response:
    return problem(409, *explain(error), back, error.field if isinstance(error, FieldError) else "")


async def manual_redirects(
    request: Request, call_next: Callable[[Request], Awaitable[Response]]
) -> Response:
    """A script cannot read a redirect: the browser would fetch the page, and then again."""
    response = await call_next(request)
    if response.status_code == 303 and request.headers.get("coldframe-redirect") == "manual":
        response.status_code = 200
    return response
