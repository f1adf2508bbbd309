"""Teaching a parser from a frame, or from a pasted reply."""

import pytest

from supervisor.store.tables.core import CycleRow, Event
from supervisor.targets.registry import find_target
from supervisor.targets.state import current_state
from supervisor.targets.teach import unread_replies

CLICK = '{"action": "click", "x": 630, "y": 632}'
REPLY = "I will not click(630, 632) yet."


@pytest.fixture
def frame(rows):
    """The frame of a cycle on naive-parser, in which action-parser read the reply as a click."""
    home = rows.home
    cycle = CycleRow(
        target="naive-parser",
        **current_state(home, find_target(home, "naive-parser")).keep(home.blobs),
        model={"origin": "found", "name": "m"},
        seed=0,
        agent="",
        status="finished",
        via="operator",
        operating={"parser_target": "action-parser"},
    )
    details = {"image": "", "point": None, "action": CLICK, "outcome": "nothing changed"}
    home.save(cycle, event := Event(run=cycle.id, kind="frame", text=REPLY, details=details))
    return event


def taught(home, parser):
    cases = current_state(home, find_target(home, parser)).corpus.cases
    return [(*c.args, c.raises or c.expected, c.split) for c in cases if c.group == "taught"]


def paste(client, reply, action, parser="naive-parser"):
    form = {"button": "action", "parser": parser, "reply": reply, "action": action}
    return client.post("/replies", data=form)


def test_a_reply_that_was_read_wrongly_is_corrected_from_its_frame(client, rows, frame):
    address = f"/replies/{frame.id}"
    cycle = client.get(f"/cycles/{frame.run}").text
    assert f'href="{address}"' in cycle
    assert 'href="/replies"' in cycle
    assert "action-parser read it as" in client.get(address).text
    for chosen, parser in (("", "action-parser"), ("naive-parser", "naive-parser")):
        answer = client.post(address, data={"button": "refusal", "parser": chosen})
        confirmation = client.get(answer.headers["location"]).text
        assert f'a visible case of <a href="/targets/{parser}">' in confirmation
        assert taught(rows.home, parser) == [(REPLY, "ValueError", "visible")]


def test_every_pasted_reply_is_visible_and_its_newest_answer_counts(client, rows):
    for number in range(8):
        paste(client, f"Rest\r\n{number}", CLICK)
    paste(client, "Rest\n0", '{"action": "wait"}')
    cases = taught(rows.home, "naive-parser")
    assert [split for *_, split in cases] == ["visible"] * 8
    assert cases[-1] == ("Rest\n0", {"action": "wait"}, "visible")


@pytest.mark.parametrize(
    ("given", "field"),
    [
        (("Poke.", "click 630, 632"), "action"),
        (("Poke.", ""), "action"),
        ((" ", CLICK), "reply"),
        (("Poke.", CLICK, "median"), "parser"),
    ],
)
def test_a_wrong_answer_is_refused_at_its_field(client, rows, given, field):
    assert f'data-field="{field}"' in paste(client, *given).text
    assert taught(rows.home, "naive-parser") == taught(rows.home, "median") == []


def test_a_taught_reply_no_longer_waits(client, rows, frame):
    rows.home.update(frame, kind="unread")
    assert REPLY in client.get("/replies").text
    paste(client, REPLY, CLICK)
    assert unread_replies(rows.home) == []


def test_a_parsers_page_leads_to_its_replay_and_to_teaching_it(client):
    text = client.get("/targets/naive-parser").text
    assert 'name="replay"' in text
    assert 'href="/replies?parser=naive-parser"' in text
    assert '"parser"><option>naive-parser' in client.get("/replies?parser=naive-parser").text
    assert not any(word in client.get("/targets/roman").text for word in ("Replay", "/replies"))
