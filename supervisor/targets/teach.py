"""Teaching a parser: an operator's reply and a person's answer to it become a visible case."""

import json
from pathlib import Path

from sqlmodel import col, select

from corpus.casefiles.reading import parse_cases
from corpus.text import decode
from operators.actions import validate
from operators.errors import Unreadable
from quarantine.blobs import write_durably
from supervisor.errors import FieldError, NotFound
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow, Event
from supervisor.targets.registry import find_target
from supervisor.targets.state import registered_state, source_lock

_MOST_LISTED = 50
_GROUP = "taught"


def parser_names(home: Home) -> list[str]:
    """The targets that can be taught, with the one that operators use first."""
    return list(dict.fromkeys([home.settings.parser, "action-parser", "naive-parser"]))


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


def frame_with_reply(home: Home, event_id: int) -> Event:
    event = home.get(Event, event_id)
    if event.kind not in ("frame", "unread") or not event.text:
        raise NotFound("There is no such reply.", "Pick one from an operator's filmstrip.")
    return event


def parser_of(home: Home, frame: Event) -> str:
    """The target whose parser was given the frame's reply."""
    operating = home.get(CycleRow, frame.run).operating
    return str(operating["parser_target"]) if operating else home.settings.parser


def teach(home: Home, event_id: int, action: str | None, parser: str = "") -> str:
    """Teach a frame's reply, by default to the parser that was given it. Returns the parser."""
    frame = frame_with_reply(home, event_id)
    parser = parser or parser_of(home, frame)
    teach_reply(home, parser, frame.text, action, source="recorded")
    return parser


def teach_reply(home: Home, parser: str, reply: str, action: str | None, *, source: str) -> None:
    """An `action` of None means: to be refused. Teaching a reply again replaces its answer.

    The cases get a new hash, so each waiting candidate is scored again before Apply.
    """
    if not reply.strip():
        raise FieldError("reply", "The reply is empty.", "Paste what the model wrote.")
    case = {"input": reply, **_answer(action), "group": _GROUP, "source": source}
    line = json.dumps(case | {"split": "visible"})
    registration = find_target(home, parser)
    with source_lock(home, registration.name):
        state = registered_state(home, registration)
        if "action_parser.py" not in state.base.files:
            raise FieldError("parser", f"{parser} has no action_parser.py.", "Choose a parser.")
        earlier = {c.line for c in state.corpus.cases if (c.group, c.args) == (_GROUP, [reply])}
        lines = decode(state.cases, state.cases_name).rstrip().split("\n")
        kept = [text for number, text in enumerate(lines, 1) if number not in earlier]
        cases = "\n".join([*kept, line, ""]).encode()
        parse_cases(cases, state.cases_name)  # it may contradict a case that is there
        write_durably(Path(state.cases_name), cases)
    _unlist(home, reply)


def dismiss(home: Home, event_id: int) -> None:
    """Take the reply off the list. It stays in its filmstrip."""
    _unlist(home, home.get(Event, event_id).text)


def _answer(action: str | None) -> dict[str, object]:
    if action is None:
        return {"raises": "ValueError"}
    try:
        return {"expected": validate(action).model_dump(exclude_defaults=True)}
    except Unreadable as why:
        problem = f"{why}." if action.strip() else "The action is empty."
        remedy = 'Write it as JSON, like {"action": "click", "x": 10, "y": 20}.'
        raise FieldError("action", problem, remedy) from None


def _unlist(home: Home, reply: str) -> None:
    twins = home.all(select(Event).where(Event.kind == "unread", Event.text == reply))
    for twin in twins:
        twin.kind = "frame"
    home.save(*twins)
