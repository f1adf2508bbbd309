"""The log of decisions."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from supervisor.store.log import entries
from supervisor.web.context import TheHome
from supervisor.web.rendering import page

router = APIRouter()

PAGE = 100


@router.get("/log")
def show(home: TheHome, before: Annotated[int | None, Query(ge=1, lt=2**31)] = None) -> Response:
    found = entries(home, before=before, most=PAGE + 1)
    return page("log.html", entries=found[:PAGE], has_older=len(found) > PAGE, before=before)
