"""Apply and Undo one step off the main path: nothing is lost, and the pages say what is true."""

import pytest

from quarantine.archive import unpack
from quarantine.errors import Conflict
from quarantine.merge import carry_over
from quarantine.snapshot import File, take_snapshot
from supervisor.candidates import decide
from supervisor.candidates.applied import notice_reverts
from supervisor.candidates.verify import verify
from supervisor.errors import EXPECTED, SupervisorError
from supervisor.store.log import entries
from supervisor.store.tables.core import Candidate
from supervisor.targets.relocate import move_target
from supervisor.web.widgets.history import gain_of
from tests.support.dashboard import in_process
from tests.support.lines import (
    LINES,
    edit_line,
    hidden_fields,
    post,
    propose_line,
    with_line,
    words_of,
)
from tests.support.project import contents, write_files


@pytest.fixture
def calc(review):
    write_files(review.project, {"lib/calc.py": LINES, "lib/other.py": LINES})
    return review.project / "lib/calc.py"


@pytest.fixture
def client(review):
    with in_process(review.home) as opened:
        yield opened


def applied(review, path, number, new="fixed", **more):
    review.apply(candidate := propose_line(review, path, number, new, **more))
    return candidate


def states(review, *candidates):
    notice_reverts(review.home)
    assert verify(review.home).damaged == []
    return [review.home.get(Candidate, one).state for one in candidates]


@pytest.mark.parametrize(("first", "then"), [(0o644, 0o755), (0o755, 0o644)])
def test_a_mode_is_part_of_a_files_version(review, calc, client, first, then):
    calc.chmod(first)
    scored, text = take_snapshot(review.project), with_line(LINES, 5, "fixed").encode()
    candidate = review.propose({"lib/calc.py": File(text, first == 0o755)})
    calc.chmod(then)
    with pytest.raises(Conflict):
        review.apply(candidate)
    assert "Carry over and score" in words_of(client.get(f"/candidates/{candidate}"))
    archive = unpack(review.home.blobs.get(review.home.get(Candidate, candidate).sha256))
    review.apply(review.propose(carry_over(archive.changes, scored, take_snapshot(review.project))))
    assert (calc.read_bytes(), calc.stat().st_mode & 0o777) == (text, then)


def test_undo_brings_back_a_mode_exactly(review, calc):
    calc.chmod(0o744)
    review.apply(candidate := review.propose({"lib/calc.py": File(b"plain")}))
    decide.undo(review.home, candidate)
    assert calc.stat().st_mode & 0o777 == 0o744


def test_only_the_change_is_taken_out_and_only_as_it_was_reviewed(review, calc, client):
    candidate = applied(review, calc, 5)
    edit_line(calc, 17, "mine")
    before, shown = contents(review.project), post(client, candidate, "undo")
    assert shown.status_code == 409
    assert "5\N{MINUS SIGN}fixed 5+line 5" in words_of(shown)
    assert contents(review.project) == before

    edit_line(calc, 19, "mine too")
    again = post(client, candidate, "undo", **hidden_fields(shown))
    assert "changed again while you were reading" in words_of(again)
    assert "fixed" in calc.read_text()
    for _ in range(2):  # as in a double click
        assert post(client, candidate, "undo", **hidden_fields(again)).status_code == 303
    assert calc.read_text() == with_line(with_line(LINES, 17, "mine"), 19, "mine too")
    assert states(review, candidate) == ["undone"]
    assert "You undid this candidate." in words_of(client.get(f"/candidates/{candidate}"))


@pytest.mark.parametrize("line", [5, 6])
def test_an_overlap_is_named_and_its_remedy_works(review, calc, client, line):
    candidate = applied(review, calc, 5)
    edit_line(calc, line, "mine")
    for answer in (client.get(f"/candidates/{candidate}"), post(client, candidate, "undo")):
        assert "in lib/calc.py (near line" in words_of(answer)
    assert (states(review, candidate), "mine" in calc.read_text()) == (["applied"], True)
    edit_line(calc, 5, "line 5")
    assert states(review, candidate) == ["undone"]


def test_a_change_reverted_by_hand_is_undone_until_it_is_put_back(review, calc, client):
    candidate = applied(review, calc, 5, passing=(1, 2))
    assert "10% → 20%" in words_of(client.get("/"))
    calc.write_text(with_line(LINES, 17, "mine"))
    assert "Nothing is applied" in words_of(client.get("/"))
    assert "You undid this candidate by hand" in words_of(client.get(f"/candidates/{candidate}"))
    edit_line(calc, 5, "fixed")
    assert states(review, candidate) == ["applied"]
    events = [entry.event for entry in entries(review.home)]
    assert events == ["applied by hand", "undone by hand", "applied"]


def test_reverts_by_hand_among_several_applies_of_one_file(review, calc):
    first, second = applied(review, calc, 5), applied(review, calc, 5, "fixed again")
    third = applied(review, calc, 12)
    edit_line(calc, 20, "mine")
    assert states(review, first, second, third) == ["applied"] * 3
    edit_line(calc, 5, "fixed")
    assert states(review, first, second, third) == ["applied", "undone", "applied"]
    calc.write_text(LINES)
    assert states(review, first, second, third) == ["undone"] * 3
    same = applied(review, calc, 5)
    assert states(review, first, same) == ["undone", "applied"]


def test_an_apply_blocks_an_earlier_undo_only_where_they_share_a_file(review, calc):
    other = calc.with_name("other.py")
    first, second, third = (applied(review, *at) for at in ((calc, 5), (other, 5), (other, 12)))
    edit_line(other, 12, "mine")
    decide.undo(review.home, first)
    assert calc.read_text() == LINES
    with pytest.raises(SupervisorError, match=f"{third} was applied after.*lib/other.py"):
        decide.undo(review.home, second)


@pytest.mark.parametrize("path", ["lib/calc.py", "lib/added.py"])
def test_a_renamed_file_is_named(review, calc, path):
    review.apply(candidate := review.propose({path: File(b"new\n")}))
    (review.project / path).rename(review.project / "moved.py")
    assert states(review, candidate) == ["applied"]
    with pytest.raises(Conflict, match=f"{path} is now moved.py"):
        decide.undo(review.home, candidate)


def test_a_moved_folder_is_named_and_undone_in_its_new_place(review, tmp_path):
    review.apply(candidate := review.propose({"lib/added.py": File(b"new\n")}))
    moved = review.project.rename(tmp_path / "moved")
    assert states(review, candidate) == ["applied"]
    with pytest.raises(EXPECTED, match="folder of shout is gone"):
        decide.undo(review.home, candidate)
    move_target(review.home, "shout", moved)
    decide.undo(review.home, candidate)
    assert not (moved / "lib/added.py").exists()


def test_an_edit_behind_an_open_page_leads_to_carry_over_and_shows_in_lists(review, calc, client):
    decide.reject(review.home, review.candidate)
    candidate = propose_line(review, calc, 5, "fixed")
    form = hidden_fields(client.get(f"/candidates/{candidate}"))
    lists = "/", "/inbox", "/candidates", "/targets/shout"
    assert not any("improved out of date" in words_of(client.get(path)) for path in lists)
    edit_line(calc, 17, "mine")
    assert all("improved out of date" in words_of(client.get(path)) for path in lists)
    assert "improved, out of date" in words_of(client.get("/reports/daily"))
    assert "Carry over and score" in words_of(post(client, candidate, "apply", **form))


def test_a_second_reject_does_not_swallow_another_note(review, client):
    notes = "One.", "One.", "Two."
    codes = [post(client, review.candidate, "reject", note=note).status_code for note in notes]
    assert codes == [303, 303, 409]


def test_applies_are_credited_with_their_own_gains_alone(review, calc):
    first = applied(review, calc, 5, passing=(0, 1))
    applied(review, calc.with_name("other.py"), 5, passing=(2, 3))  # one was fixed by hand
    gain = gain_of(review.home, "shout")
    assert (gain.cases, gain.before.words, gain.after.words) == (2, "1 of 10", "3 of 10")
    decide.undo(review.home, first)
    assert gain_of(review.home, "shout").cases == 1
