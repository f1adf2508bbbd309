"""Operators on the dashboard: their frames, pausing them, and teaching their parser."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse

from supervisor.errors import NotFound
from supervisor.store.tables.core import Event
from supervisor.targets.teach import dismiss, teach, unread_replies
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
def replies(home: TheHome) -> Response:
    return page("replies.html", replies=unread_replies(home))


@router.post("/replies/{event_id}")
def answer(
    event_id: int,
    home: TheHome,
    button: Annotated[Literal["action", "refusal", "dismiss"], Form()],
    action: Annotated[str, Form()] = "",
) -> Response:
    if button == "dismiss":
        dismiss(home, event_id)
    else:
        teach(home, event_id, action if button == "action" else None)
    return RedirectResponse("/replies", 303)
