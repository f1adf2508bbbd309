"""Who may use the dashboard: a browser on this machine that followed a sign-in link."""

import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from supervisor.web.rendering import page, problem

SIGN_IN = "/sign-in"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with no-referrer, browsers send `Origin: null`
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_USE_THE_LINK = "Open the newest link that `coldframe serve` printed. Each link works once."


class Auth:
    """Stands before every route. Its secrets live in memory only, and end with the process."""

    def __init__(self, port: int, on_new_link: Callable[[str], None]) -> None:
        self._host = f"127.0.0.1:{port}"  # never localhost: that is ZenCode's page
        self._cookie = f"coldframe-{port}"  # cookies ignore ports
        self._session = secrets.token_urlsafe(32)
        self._token = secrets.token_urlsafe(32)
        self._on_new_link = on_new_link

    @property
    def link(self) -> str:
        return f"http://{self._host}{SIGN_IN}?token={self._token}"

    async def __call__(
        self, request: Request, call_next: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = self._intercept(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    def _intercept(self, request: Request) -> Response | None:
        host, reading = request.headers.get("host"), request.method in ("GET", "HEAD")
        if host != self._host:  # as after DNS rebinding
            return problem(403, "The dashboard does not answer to this host name.", _USE_THE_LINK)
        # Another port of this host is the same site, so SameSite cookies do not stop it.
        origin = request.headers.get("origin")
        site = request.headers.get("sec-fetch-site", "same-origin")
        if not reading and (origin != f"http://{host}" or site != "same-origin"):
            remedy = "Nothing was done. Use the buttons on the dashboard itself."
            return problem(403, "This request did not come from the dashboard.", remedy)
        path = request.scope["path"]
        if reading and path.startswith("/static/"):
            return None
        signed_in = _same(request.cookies.get(self._cookie, ""), self._session)
        if request.method == "GET" and path == SIGN_IN:
            if signed_in:
                return RedirectResponse("/", 303)
            if _same(request.query_params.get("token", ""), self._token):
                return self._sign_in()
        if signed_in:
            return None
        if not reading and request.headers.get("sec-fetch-mode") == "navigate":
            # The browser itself sent a form, and a reload after the sign-in would send it again.
            came_from = request.headers.get("referer", "")
            return RedirectResponse(came_from if came_from.startswith(f"{origin}/") else "/", 303)
        was_signed_in = self._cookie in request.cookies
        return page("signed_out.html", 403, restarted=was_signed_in, pressed=not reading)

    def _sign_in(self) -> Response:
        self._token = secrets.token_urlsafe(32)
        self._on_new_link(self.link)
        response = RedirectResponse("/", 303)
        # A strict cookie is withheld from this redirect if the link stood on another site's page.
        response.set_cookie(self._cookie, self._session, httponly=True, samesite="lax")
        return response


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
