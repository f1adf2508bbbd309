"""Operators on the dashboard: their frames, pausing them, and teaching their parser."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from supervisor.errors import NotFound
from supervisor.store.tables.core import Event
from supervisor.targets.registry import peek_target
from supervisor.targets.teach import (
    dismiss,
    frame_with_reply,
    parser_names,
    parser_of,
    teach,
    teach_reply,
    unread_replies,
)
from supervisor.web.context import TheHome
from supervisor.web.rendering import page

router = APIRouter()


@router.get("/frames/{event_id}")
def frame(event_id: int, home: TheHome) -> Response:
    if not (image := home.get(Event, event_id).details.get("image")):
        raise NotFound("There is no such frame.", "Check the address.")
    return Response(home.blobs.get(image), media_type="image/png")


@router.post("/cycles/{run_id}/hold")
def hold(run_id: str, home: TheHome, held: Annotated[bool, Form()]) -> Response:
    home.update_cycle(run_id, held=held)
    return RedirectResponse(f"/cycles/{run_id}", 303)


@router.get("/replies")
def replies(home: TheHome, parser: str = "", taught: bool = False) -> Response:
    return page(
        "replies.html",
        replies=[(one, parser_of(home, one)) for one in unread_replies(home)],
        parsers=parser_names(home),
        parser=peek_target(home, parser).name if parser else home.settings.parser,
        taught=taught,
    )


@router.post("/replies")
def paste(
    home: TheHome,
    button: Annotated[Literal["action", "refusal"], Form()],
    parser: Annotated[str, Form()],
    reply: Annotated[str, Form()] = "",
    action: Annotated[str, Form()] = "",
) -> Response:
    text = reply.replace("\r\n", "\n")  # as a browser may send each line's end
    teach_reply(home, parser, text, action if button == "action" else None, source="pasted")
    return _confirmation(parser)


@router.get("/replies/{event_id}")
def show_reply(event_id: int, home: TheHome) -> Response:
    shown = frame_with_reply(home, event_id)
    reader = parser_of(home, shown)
    return page("reply.html", frame=shown, reader=reader, parsers=parser_names(home))


@router.post("/replies/{event_id}")
def answer(
    event_id: int,
    home: TheHome,
    button: Annotated[Literal["action", "refusal", "dismiss"], Form()],
    action: Annotated[str, Form()] = "",
    parser: Annotated[str, Form()] = "",
) -> Response:
    if button == "dismiss":
        dismiss(home, event_id)
        return RedirectResponse("/replies", 303)
    return _confirmation(teach(home, event_id, action if button == "action" else None, parser))


def _confirmation(parser: str) -> Response:
    return RedirectResponse(f"/replies?{urlencode({'parser': parser, 'taught': 1})}", 303)
