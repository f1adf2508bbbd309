"""A night shares its budget, outlasts its cycles' faults, and goes on after it was cut short."""

import errno
import shutil

import pytest

from sandbox.errors import EngineFault, NoEngine
from supervisor.cycles.plan import CycleOptions, DownloadOffer, plan_cycle
from supervisor.errors import ModelError, NotFound, Outage, SupervisorError
from supervisor.progress import Silent
from supervisor.queue import entries
from supervisor.queue.budget import Share, Spent, next_share
from supervisor.queue.nights import last_night
from supervisor.queue.run import start_night, stop_night, take_up_night
from supervisor.runs.pausing import pause_cycle
from supervisor.runs.runner import Runner
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.queue import Night
from supervisor.web.pages.cycle import go_on
from tests.support.machine import until
from tests.support.project import CONFIG, make_project


@pytest.mark.parametrize(
    ("spent", "own_limits", "share"),
    [
        (0, [None, None, None], 300),
        (100, [None, None], 400),  # what the first did not need
        (0, [60, None, None], 60),
        (0, [None, 60, 60], 780),  # what the others cannot use
        (0, [5000, 5000], 450),
        (0, [None, 400, 100], 400),
    ],
)
def test_a_cycle_gets_an_even_part_of_what_is_left(spent, own_limits, share):
    night = Night(max_seconds=900, max_tokens=900)
    queue = [CycleOptions(seconds=limit, tokens=limit) for limit in own_limits]
    assert next_share(night, Spent(spent, spent), queue) == Share(share, share)


def test_the_budget_lifts_the_usual_limit_and_those_it_does_not_reach_go_on_waiting(nights):
    nights.add(attempts=3), nights.add(2)
    nights.script = [nights.ships(100), nights.ships(800)]
    report = nights.run(tokens=900)
    assert [(c.max_attempts, c.max_tokens) for c in nights.started] == [(3, 300), (None, 400)]
    assert (report.tokens, report.night.outcome) == (900, "Its budget was used up.")
    assert nights.waiting() == [3]

    assert [result.entry.id for result in nights.run().results] == [3]
    assert (nights.started[-1].max_attempts, nights.started[-1].max_tokens) == (8, None)
    assert nights.started[-1].max_seconds  # without which it would wait out no outage


def test_a_cycle_that_fails_does_not_stop_the_next(nights, tmp_path):
    (other := make_project(tmp_path / "other")).joinpath("coldframe.toml").write_text(
        CONFIG.replace('"shout"', '"other"')
    )
    nights.add(target=str(other)), nights.add(3)
    shutil.rmtree(other)
    nights.script = [nights.halts(ModelError("No such key.", "Set it.")), nights.halts(KeyError())]
    report = nights.run()
    assert nights.words() == ["failed", "failed", "failed", "improved"]
    assert report.headline == "4 cycles left 1 candidate, and 3 failed."
    assert str(other) in report.results[0].line
    assert (report.results[1].line, report.results[1].advice) == ("No such key.", "Set it.")
    assert [entries.add_again(nights.home, 2).id for _ in range(2)] == [5, 5]
    assert nights.waiting() == [5]


def test_the_best_attempt_of_a_cycle_that_fails_still_becomes_its_candidate(nights):
    nights.add()
    nights.script = [nights.halts(ModelError("Key expired.", "Renew it."), after_a_gain=True)]
    [result] = nights.run().results
    assert [cycle.stop_requested for cycle in nights.started] == [False, True]
    assert (result.word, "Key expired. Renew it." in result.notes[0]) == ("improved", True)


def test_an_engine_that_is_away_is_waited_for_and_one_that_keeps_failing_is_not(nights):
    nights.add(3)
    away, failing = nights.halts(NoEngine("Gone.", "")), nights.halts(EngineFault("It failed."))
    nights.script = [failing, *[away] * 5, nights.ships(), *[failing] * 4]
    nights.run()
    assert nights.words() == ["improved", "failed", "improved"]
    assert (len(nights.started), len({cycle.id for cycle in nights.started})) == (12, 3)


def test_no_night_begins_without_a_model(nights, model):
    nights.add(2)
    model.close()
    with pytest.raises(Outage):
        nights.run()
    assert (last_night(nights.home), nights.waiting()) == (None, [1, 2])


def test_no_model_is_downloaded_unless_the_person_agrees(own_cache, nights):
    nights.home.settings = nights.home.settings.model_copy(update={"base_url": None})
    nights.add()
    with pytest.raises(DownloadOffer):
        nights.run()
    assert nights.started == []
    nights.run(download=True)
    assert nights.started[0].model["origin"] == "served"


def test_a_cycle_that_overstays_its_share_is_stopped(nights, monkeypatch):
    monkeypatch.setattr("supervisor.queue.turn._GRACE_SECONDS", 0)
    nights.add()
    nights.script = [nights.hangs]
    assert [result.word for result in nights.run(seconds=0.5).results] == ["improved"]


def test_a_server_that_is_away_between_two_cycles_is_not_replaced(nights, model):
    nights.add(2)
    nights.script = [lambda *given: (model.close(), nights.ships()(*given))]
    nights.run()
    assert [cycle.model["name"] for cycle in nights.started] == ["scripted"] * 2


def test_a_cycle_that_is_added_during_an_outage_waits_for_its_model(nights, monkeypatch):
    faults = [Outage("Away.", "")] * 2

    def plan(*given):
        if nights.started and faults:
            raise faults.pop()
        return plan_cycle(*given)

    monkeypatch.setattr("supervisor.queue.plans.plan_cycle", plan)
    nights.add()
    nights.script = [lambda *given: (nights.add(), nights.ships()(*given))]
    nights.run()
    assert (nights.words(), faults) == (["improved"] * 2, [])


def test_a_full_disk_pauses_the_night_and_ends_no_entry(nights, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    nights.add(2)
    with monkeypatch.context() as patch:
        patch.setattr(Runner, "start", full)
        report = nights.run()
    assert (report.status, report.night.outcome) == ("paused", "The disk is full.")
    assert (nights.run().night.id, nights.words()) == (report.night.id, ["improved"] * 2)


@pytest.fixture
def midway(nights):
    """A runner whose night of 910 tokens has finished one of three cycles, and is in the next."""
    nights.add(3)
    nights.script = [nights.ships(10), nights.hangs]
    with Runner(nights.home) as runner:
        start_night(nights.home, runner, Silent(), tokens=910)
        assert nights.hanging.wait(120)
        yield runner


def test_while_it_runs_only_waiting_entries_can_go_and_stop_keeps_those(nights, midway):
    home = nights.home
    with pytest.raises(SupervisorError, match="running already"):
        nights.run()
    for entry, words in ((1, "has had its turn"), (2, "is running"), (10**30, "no entry")):
        with pytest.raises(SupervisorError, match=words):
            entries.remove(home, entry)
    entries.remove(home, 3)
    assert nights.add() == [4]  # so that Remove on a stale page cannot hit another
    stop_night(home, midway)
    until(lambda: nights.report().status == "finished")
    assert (nights.words(), nights.waiting()) == (["improved"] * 2, [4])
    with pytest.raises(NotFound):
        entries.remove(home, 3)


@pytest.mark.parametrize(("added", "budget"), [(0, 910), (1, 1020)])
def test_the_same_command_goes_on_in_the_same_budget_unless_more_was_queued(
    nights, midway, added, budget
):
    midway.__exit__()
    assert nights.words() == ["improved", "paused"]
    nights.add(added)
    report = nights.run(tokens=910)
    assert (report.night.max_tokens, nights.words()) == (budget, ["improved"] * (3 + added))
    assert [result.tokens for result in report.results[:3]] == [10, 110, 10]
    assert nights.started[2].id == nights.started[1].id


def test_the_dashboard_takes_up_a_night_whose_process_died_and_leaves_a_paused_one(nights, midway):
    midway.__exit__()
    with Runner(home := nights.home) as runner:
        take_up_night(home, runner)
        assert nights.report().status == "paused"
        home.update(last_night(home), status="running")
        assert nights.report().status == "interrupted"
        take_up_night(home, runner)
        until(lambda: nights.report().status == "finished")
    assert nights.words() == ["improved"] * 3


def test_a_cycle_that_the_dashboard_has_taken_up_is_followed_and_not_run_twice(nights, midway):
    midway.__exit__()
    nights.script, home = [nights.hangs], nights.home
    with Runner(home) as runner:
        runner.start(home.get(CycleRow, nights.started[-1].id))
        thread = start_night(home, runner, Silent())[1]
        stop_night(home, runner)
        thread.join()
    assert (nights.words(), len(nights.started), nights.waiting()) == (["improved"] * 2, 3, [3])


def test_an_entry_that_was_cut_short_can_be_removed(nights, midway):
    midway.__exit__()
    entries.remove(nights.home, 2)
    assert [result.word for result in nights.run().results] == ["improved", "failed", "improved"]


def test_a_failed_entry_shows_its_cycle_once_that_is_resumed(nights):
    nights.add()
    nights.script = [nights.halts(ModelError("No key.", "Set it.")), nights.hangs]
    assert [result.word for result in nights.run().results] == ["failed"]
    with Runner(home := nights.home) as runner:
        go_on(home, runner, home.get(CycleRow, nights.started[0].id))
        assert nights.words() == ["running"]
        pause_cycle(home, home.get(CycleRow, nights.started[0].id))
        until(lambda: nights.words() == ["paused"])


def test_the_night_pauses_with_its_cycle_and_goes_on_with_it(nights, midway):
    home, cycle = nights.home, nights.started[-1]
    assert nights.report().results[1].can_pause
    pause_cycle(home, cycle)
    until(lambda: nights.report().status == "paused")
    assert (nights.report().night.outcome, nights.waiting()) == ("You paused it.", [2, 3])
    go_on(home, midway, home.get(CycleRow, cycle.id))
    until(lambda: nights.report().status == "finished")
    assert nights.words() == ["improved"] * 3
