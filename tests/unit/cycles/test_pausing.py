"""How a cycle stands and what it keeps, from rows and locks alone."""

import threading
from contextlib import closing
from dataclasses import asdict
from types import SimpleNamespace

import pytest

from sandbox.errors import Stopped
from supervisor.cycles import search
from supervisor.cycles.attempt import CUT_SHORT, UNSCORED
from supervisor.cycles.page_attempt import _Frames
from supervisor.cycles.plan import CycleOptions, attempts_of, plan_cycle, replan
from supervisor.cycles.recovery.examiner import Metered, examiners_tokens
from supervisor.cycles.recovery.origin import origin_of
from supervisor.cycles.recovery.unfinished import DRAFT, Draft, Unfinished
from supervisor.errors import ModelError, SupervisorError
from supervisor.goals.define import lifecycle
from supervisor.goals.status import inbox, records
from supervisor.runs.ownership import cut_short
from supervisor.runs.pausing import pause_cycle
from supervisor.runs.workflow import halt
from supervisor.settings import Settings
from supervisor.store.costs import cost_of
from supervisor.store.cycle_status import STATUSES, claim, cycle_status
from supervisor.store.events import AttemptTranscript, CycleProgress
from supervisor.store.home import Home
from supervisor.store.tables.core import Attempt, CycleRow, Registration
from supervisor.store.tables.goals import Task
from supervisor.targets.state import current_state
from tests.support.crowd import add_goals
from tests.support.dashboard import in_process
from zencode.model import Reply

REPLY = Reply(text="Done.", prompt_tokens=1_000_000)


@pytest.fixture
def home(model):
    with closing(Home(Settings(prices={"a": (1, 0), "b": (10, 0)}))) as opened:
        opened.save(Registration(name="shout", folder="/nowhere"))
        yield opened


@pytest.fixture
def add(home, model):
    """A cycle on which 4 of 12 cases pass. An `owned` one has a live process."""
    locks = []

    def add(owned=False, **columns):
        choice = {"origin": "configured", "name": "a", "address": model.url}
        usual = dict.fromkeys(("target", "base", "config", "cases"), "shout") | {"model": choice}
        home.save(cycle := CycleRow(**usual, seed=1, base_passed=4, visible_cases=12, **columns))
        locks.extend([claim(home, cycle.id)] * owned)
        return cycle

    yield add
    for lock in locks:
        lock.release()


def attempt(home, cycle, passed, parent="shout", flaw=None, **more):
    number = len(attempts_of(home, cycle.id)) + 1
    AttemptTranscript(home, cycle.id, number).record("reply", "", reply=REPLY.model_dump())
    rest = {"snapshot": f"s{number}", "style": "tools", "tokens": 1, "seconds": 1, **more}
    home.save(
        made := Attempt(
            run=cycle.id, number=number, parent=parent, passed=passed, flaw=flaw, **rest
        )
    )
    return made


def status(home, cycle):
    return cycle_status(home, home.get(CycleRow, cycle.id))


@pytest.mark.parametrize(
    ("columns", "word", "line", "buttons"),
    [
        ({"owned": True, "doing": "Attempt 3"}, "running", "Attempt 3", "pause stop"),
        ({"owned": True, "held": True}, "running", "Pausing", "stop"),
        ({"owned": True, "stop_requested": True}, "running", "Stopping", "stop"),
        ({"owned": True, "held": True, "via": "operator"}, "paused", "operator", "resume stop"),
        ({"held": True, "via": "operator"}, "paused", "You paused it.", "resume stop"),
        ({"doing": "Attempt 3"}, "interrupted", "is gone.", "resume stop"),
        ({"status": "failed", "outcome": "No key."}, "failed", "No key.", "resume"),
        ({"status": "finished", "held": True, "outcome": "No gain."}, "finished", "No gain.", ""),
        ({"owned": True, "goal": "g"}, "running", "Starting", "stop"),
        ({"owned": True, "goal": "g", "via": "operator"}, "running", "Starting", "pause stop"),
        ({"goal": "g"}, "interrupted", "is gone.", ""),
    ],
)
def test_the_page_the_list_and_its_filter_agree(home, add, columns, word, line, buttons):
    cycle = add(**columns)
    with in_process(home) as client:
        own = client.get(f"/cycles/{cycle.id}").text
        lists = {one: client.get(f"/cycles?status={one}").text for one in STATUSES}
    assert [one for one, page in lists.items() if cycle.id in page] == [word]
    for page in (own, lists[word]):
        assert f'"badge {word}"' in page
        assert line in page
    assert [one for one in ("pause", "resume", "stop") if f'id="{one}"' in own] == buttons.split()


def test_a_full_disk_is_named_though_no_row_can_say_so(home, add, monkeypatch):
    waiting, halted = add(owned=True, doing="Attempt 3"), add()
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    assert status(home, waiting).line == f"Waiting for room. The disk is full ({home.folder})."
    assert status(home, halted).line == f"The disk is full ({home.folder})."


def test_the_line_returns_to_the_attempt_once_its_scoring_is_done(home, add):
    cycle = add(owned=True)
    progress = CycleProgress(home, cycle.id, threading.Event())
    progress.doing("Attempt 2")
    for done, shown in ((15, ("Running the tasks", 15, 16)), (16, ("Attempt 2", 0, 0))):
        progress.doing("Running the tasks", done, 16)
        row = home.get(CycleRow, cycle.id)
        assert (row.doing, row.done, row.total) == shown


def test_pause_is_no_stop_and_comes_too_late_for_the_verdict(home, add):
    cycle = add(owned=True)
    early, late = (CycleProgress(home, cycle.id, threading.Event()) for _ in range(2))
    late.wrap_up()
    pause_cycle(home, cycle)
    assert (early.should_stop(), late.should_stop()) == (True, False)
    with pytest.raises(Stopped), early.until_stopped():
        raise Stopped
    for columns, words in (
        ({"goal": "g"}, "a task of the goal g"),
        ({"status": "finished"}, "has finished"),
    ):
        with pytest.raises(SupervisorError, match=words):
            pause_cycle(home, add(owned=True, **columns))


def test_only_a_fault_before_any_attempt_is_a_failure(home, add):
    cycles = interrupted, held, early, late = add(), add(held=True), add(), add()
    attempt(home, late, 4)
    for cycle in (interrupted, held):
        halt(home, cycle.id, None)
    for cycle in (early, late):
        halt(home, cycle.id, ModelError("No key.", "Set one."))
    assert [(status(home, one).word, status(home, one).line) for one in cycles] == [
        ("paused", "It was interrupted."),
        ("paused", "You paused it."),
        ("failed", "No key."),
        ("paused", "No key."),
    ]


def test_a_command_does_not_take_a_paused_operator_from_its_process(home, add):
    left = add(held=True, via="operator")
    add(owned=True, held=True, via="operator")
    assert cut_short(home, "shout", CycleOptions(via="operator")).id == left.id


def test_a_cycle_that_cannot_go_on_says_why(home, add, model):
    cycle = add(doing="Attempt 3")
    model.close()
    with in_process(home) as client:
        client.post(f"/cycles/{cycle.id}/resume", headers={"Origin": "http://127.0.0.1:1"})
    found = status(home, cycle)
    assert found.word == "interrupted"
    assert found.line.endswith(f"could not go on. The model server at {model.url} does not answer.")


def test_a_cycle_at_rest_waits_in_the_inbox_if_it_holds_a_gain(home, add):
    for columns in ({"owned": True}, {"status": "finished"}, {"goal": "g"}):
        attempt(home, add(**columns), 8)
    attempt(home, add(status="paused"), 4)
    attempt(home, gained := add(status="paused"), 8)
    attempt(home, unscored := add(), 0, flaw=UNSCORED)
    assert inbox.count_waiting(home) == 2
    assert set(inbox.waiting_cycles(home)) == {
        f"{unscored.id} on shout: interrupted. Attempt 1 holds a change that is not scored yet.",
        f"{gained.id} on shout: paused. Attempt 1 reached 8 of 12, from 4 of 12.",
    }


def test_the_origin_and_the_cost_go_by_the_model_that_replied(home, add, model):
    cycle, model.models = add(), ["a", "b"]
    first = attempt(home, cycle, 8)
    replan(home, cycle, CycleOptions(model="b"))
    tried = [first, attempt(home, cycle, 9), attempt(home, cycle, 10, parent=first.snapshot)]
    origins = [
        origin_of(home, cycle, one, tried).removeprefix("ZenCode with the ") for one in tried
    ]
    assert origins == ["model a", "model b", "models a and b"]
    assert cost_of(home, [cycle]).dollars == 1 + 2 * 10


def test_work_by_hand_outlives_its_process_and_goes_on_until_it_is_shipped(home, add):
    cycle = add(via="page", max_attempts=1)
    for snapshot in ("older", "newer"):
        draft = asdict(Draft("shout", snapshot, "tools"))
        AttemptTranscript(home, cycle.id, 1).record(DRAFT, "", **draft)
    Unfinished(home, cycle).keep()
    [kept] = attempts_of(home, cycle.id)
    assert (kept.snapshot, kept.flaw) == ("newer", UNSCORED)
    kept.flaw, kept.passed = None, 12
    assert not search.is_over(cycle, [kept])
    kept.flaw = CUT_SHORT
    assert search.is_over(cycle, [kept, attempt(home, cycle, 8, shipped=True)])


def test_an_operators_reply_counts_though_its_action_was_never_taken(home, add):
    cycle, sight = add(via="operator"), SimpleNamespace(replies={7: REPLY})
    _Frames(None, sight, AttemptTranscript(home, cycle.id, 1), None).close()
    Unfinished(home, cycle).keep()
    assert search.tokens_of(attempts_of(home, cycle.id)) == REPLY.tokens


def test_an_examiner_that_is_cut_short_has_its_tokens_counted(home, add):
    cycle = add(task="Shout.")
    for _ in range(2):
        Metered(SimpleNamespace(reply=lambda *_: REPLY), home, cycle.id).reply(None, None)
    assert examiners_tokens(home, cycle.id) == 2 * REPLY.tokens


def test_a_paused_cycle_says_that_its_source_has_changed(model, review):
    home = review.home
    cycle = plan_cycle(home, review.target, current_state(home, review.target), CycleOptions())
    home.save(cycle)
    with in_process(home) as client:
        assert "changed after" not in client.get(f"/cycles/{cycle.id}").text
        (review.project / "shout.py").write_text("")
        assert "The source changed after this cycle began" in client.get(f"/cycles/{cycle.id}").text


def test_a_goals_task_rests_with_its_goal_and_ends_in_the_archive(home, add, tmp_path):
    [goal] = add_goals(home, tmp_path, 1)
    cycle = add(goal=goal.id, status="paused")
    assert records.task_status(home, goal, Task(state="working", contained=True)) == "paused"
    assert records.task_status(home, goal, Task(state="working", contained=False)) == "working"
    lifecycle.archive(home, goal)
    assert (status(home, cycle).word, status(home, cycle).line) == (
        "finished",
        "The goal was archived.",
    )
