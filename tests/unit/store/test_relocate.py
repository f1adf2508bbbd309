"""A target whose folder has moved, or is no longer wanted."""

import shutil

import pytest

from supervisor.errors import EXPECTED, SupervisorError, explain
from supervisor.goals.status import inbox
from supervisor.store.tables.core import CycleRow, Registration
from supervisor.store.tables.goals import Goal
from supervisor.targets.registry import add_derived_target, add_target, list_targets
from supervisor.targets.relocate import move_target, remove_target
from supervisor.targets.state import current_state
from tests.support.dashboard import in_process
from tests.support.project import contents, make_project

OWN = {"Origin": "http://127.0.0.1:1"}


def refusal(action, *args):
    with pytest.raises(EXPECTED) as caught:
        action(*args)
    return " ".join(explain(caught.value))


def test_after_a_move_a_verdict_holds_and_an_apply_can_be_undone(review, tmp_path):
    home, before = review.home, contents(review.project)
    first = review.project.rename(tmp_path / "first")
    said = refusal(current_state, home, review.target)
    assert all(words in said for words in ("is gone", "target move shout", "target remove shout"))
    with in_process(home) as client:
        assert "Use this folder" in client.get("/targets/shout").text
        moved = client.post("/targets/shout/move", data={"folder": str(first)}, headers=OWN)
        assert moved.status_code == 303
    review.apply()
    assert contents(first) != before
    move_target(home, "shout", second := first.rename(tmp_path / "second"))
    review.undo()
    assert contents(second) == before


def test_an_apply_that_was_cut_short_is_rolled_back_in_the_new_folder(
    review, tmp_path, monkeypatch
):
    before = contents(review.project)
    with monkeypatch.context() as crash:
        crash.setattr("supervisor.candidates.decide._record", lambda *_: None)
        crash.setattr("quarantine.journal.Journal.commit_or_roll_back", lambda *_, **__: [])
        review.apply()
    new = review.project.rename(tmp_path / "new")
    assert "target move" in refusal(current_state, review.home, review.target)
    [moved] = move_target(review.home, "shout", new)
    current_state(review.home, moved)
    assert contents(new) == before


def test_the_targets_in_a_folder_move_together(review, tmp_path):
    home, config = review.home, (review.project / "coldframe.toml").read_text()
    add_derived_target(home, review.project, config.replace('"shout"', '"derived"'))
    inner = make_project(review.project / "inner")
    (inner / "coldframe.toml").write_text(config.replace('"shout"', '"inner"'))
    add_target(home, inner)
    move_target(home, "shout", new := review.project.rename(tmp_path / "new"))
    own = {one.name: one.folder for one in list_targets(home) if not one.example}
    assert own == {"shout": str(new), "derived": str(new), "inner": str(new / "inner")}


def test_a_wrong_folder_is_refused(review, tmp_path):
    other = shutil.copytree(review.project, tmp_path / "other")
    config = other / "coldframe.toml"
    config.write_text(config.read_text().replace('"shout"', '"other"'))
    assert "holds the target other" in refusal(move_target, review.home, "shout", other)
    assert "has no coldframe.toml" in refusal(move_target, review.home, "shout", tmp_path)
    assert "no folder" in refusal(move_target, review.home, "shout", tmp_path / "nowhere")
    assert "comes with Coldframe" in refusal(move_target, review.home, "median", other)
    assert review.home.get(Registration, "shout").folder == str(review.project)


def test_a_removed_target_keeps_its_records_and_comes_back_with_them(review):
    home, before = review.home, contents(review.project)
    review.apply()
    waiting, applied = review.propose({"shout.py": None}), contents(review.project)
    with in_process(home) as client:
        assert client.post("/targets/shout/remove", headers=OWN).status_code == 303
        assert "shout" not in client.get("/targets").text + client.get("/inbox").text
        for candidate in (review.candidate, waiting):
            assert "has been removed" in client.get(f"/candidates/{candidate}").text
        assert {client.get(one).status_code for one in ("/", "/log", "/candidates")} == {200}
    assert (contents(review.project), inbox.count_waiting(home)) == (applied, 0)
    assert "Add its folder again" in refusal(review.undo)
    add_target(home, review.project)
    assert inbox.count_waiting(home) == 1
    review.undo()
    assert contents(review.project) == before


def test_a_target_in_use_is_not_removed_but_one_whose_folder_is_gone_is(review):
    home = review.home
    goal = Goal(text="Shout", target="shout", agent="zencode", dimensions=[])
    cycle = CycleRow(target="shout", base="", config="", cases="", model={}, seed=0)
    home.save(goal, cycle)
    shutil.rmtree(review.project)
    assert f"goal archive {goal.id}" in refusal(remove_target, home, "shout")
    home.update(goal, archived=True)
    assert cycle.id in refusal(remove_target, home, "shout")
    home.update(cycle, status="finished")
    remove_target(home, "shout")
    with pytest.raises(SupervisorError, match="no target 'shout'"):
        remove_target(home, "shout")
