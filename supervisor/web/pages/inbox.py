"""One inbox of all that waits for the person, and their answers."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from supervisor.goals.status import inbox, records
from supervisor.goals.status.answers import answer
from supervisor.store.tables.goals import Goal
from supervisor.targets.teach import unread_replies
from supervisor.web.context import TheHome
from supervisor.web.pages.goal import branches
from supervisor.web.rendering import page
from supervisor.web.widgets.paging import Older, Polled, list_waiting

router = APIRouter(prefix="/inbox")

_PAGE = 50


@router.get("")
def show(home: TheHome, older: Older = 0, polled: Polled = False) -> Response:
    items = [(item, home.get(Goal, item.goal)) for item in inbox.open_items(home)]
    proposed = [goal for item, goal in items if item.kind == "proposal"]
    return page(
        "inbox.html",
        items=sorted(items, key=lambda pair: pair[0].kind == "text"),
        proposals={goal.id: branches(home, list(records.tree(home, goal))) for goal in proposed},
        listing=list_waiting(home, older, _PAGE, polled=polled),
        kept=inbox.kept_gains(home),
        unread=len(unread_replies(home)),
    )


@router.get("/count")
def count(home: TheHome) -> Response:
    return HTMLResponse(str(inbox.count_waiting(home) or ""))


@router.post("/{ask_id}")
def reply(
    ask_id: int,
    home: TheHome,
    yes: Annotated[bool, Form()],
    text: Annotated[str, Form(max_length=2000)] = "",
    stay: Annotated[bool, Form()] = False,
) -> Response:
    goal = answer(home, ask_id, yes=yes, text=text)
    return RedirectResponse(f"/goals/{goal.id}" if stay else "/inbox", 303)
