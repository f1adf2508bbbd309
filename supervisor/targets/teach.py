"""Replies that the parser could not read, and a person's answers to them."""

import json
from pathlib import Path

from sqlmodel import col, select

from corpus.casefiles.reading import parse_cases
from corpus.text import decode
from operators.actions import validate
from operators.errors import Unreadable
from quarantine.blobs import write_durably
from supervisor.errors import SupervisorError
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow, Event
from supervisor.targets.registry import find_target
from supervisor.targets.state import registered_state, source_lock

_MOST_LISTED = 50


def unread_replies(home: Home) -> list[Event]:
    """From live runs, newest first, each text once."""
    query = (
        select(Event, CycleRow)
        .join(CycleRow)
        .where(Event.kind == "unread")
        .order_by(col(Event.id).desc())
    )
    with home.transaction() as session:
        rows = session.exec(query.limit(_MOST_LISTED * 4)).all()
    distinct = {event.text: event for event, cycle in reversed(rows) if not cycle.replay}
    return list(distinct.values())[::-1][:_MOST_LISTED]


def teach(home: Home, event_id: int, action: str | None) -> None:
    """Add the reply to the cases of the parser that failed on it. None means: to be refused.

    The cases get a new hash, so each waiting candidate is scored again before Apply.
    """
    event = home.get(Event, event_id)
    operating = home.get(CycleRow, event.run).operating
    if event.kind != "unread" or not operating:
        raise SupervisorError("That reply is not waiting for an answer.", "Reload the list.")
    try:
        answer = (
            {"raises": "ValueError"}
            if action is None
            else {"expected": validate(action).model_dump(exclude_defaults=True)}
        )
    except Unreadable as why:
        remedy = 'Write it like {"action": "click", "x": 10, "y": 20}.'
        raise SupervisorError(f"{why}.", remedy) from None
    line = json.dumps({"input": event.text, **answer, "group": "taught", "source": "recorded"})
    registration = find_target(home, operating["parser_target"])
    with source_lock(home, registration.name):
        state = registered_state(home, registration)
        cases = f"{decode(state.cases, state.cases_name).rstrip()}\n{line}\n".encode()
        parse_cases(cases, state.cases_name)  # it may contradict a case that is there
        write_durably(Path(state.cases_name), cases)
    dismiss(home, event_id)


def dismiss(home: Home, event_id: int) -> None:
    """Take the reply off the list. It stays in its filmstrip."""
    text = home.get(Event, event_id).text
    twins = home.all(select(Event).where(Event.kind == "unread", Event.text == text))
    for twin in twins:
        twin.kind = "frame"
    home.save(*twins)
