"""The log of decisions."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from supervisor.store.events import storable
from supervisor.store.log import entries
from supervisor.web.context import TheHome
from supervisor.web.pages.lists import target_names
from supervisor.web.rendering import page

router = APIRouter()

PAGE = 100


@router.get("/log")
def show(
    home: TheHome, before: Annotated[int | None, Query(ge=1, lt=2**31)] = None, target: str = ""
) -> Response:
    found = entries(home, storable(target), before=before, most=PAGE + 1)
    return page(
        "log.html",
        entries=found[:PAGE],
        has_older=len(found) > PAGE,
        before=before,
        chosen={"target": target} if target else {},
        choices={"target": target_names(home)},
    )
