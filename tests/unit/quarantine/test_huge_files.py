"""A file that would not fit into memory is named, and never read whole."""

import os

import pytest

from corpus.errors import CorpusError
from quarantine.archive import unpack
from quarantine.errors import QuarantineError
from quarantine.intake import from_folder
from quarantine.snapshot import MAX_BYTES
from supervisor.candidates.submit import _as_archive
from supervisor.targets.state import current_state, read_state
from tests.support.project import write_files


def make_huge(folder, name):
    """It is sparse, so it takes no space."""
    os.truncate(path := write_files(folder, {name: ""}) / name, 1 << 40)
    return path


@pytest.mark.parametrize(
    "name", ["cases.csv", "cases.jsonl", "coldframe.toml", "data/raw/dump.bin", ".gitignore"]
)
def test_a_target_with_one_is_refused(rows, project, name):
    make_huge(project, name)
    with pytest.raises((QuarantineError, CorpusError), match=name) as refusal:
        read_state(rows.home, project)
    assert f"{MAX_BYTES >> 20} MB" in str(refusal.value)


def test_a_submission_is_not_compared_with_one(review, tmp_path):
    state = current_state(review.home, review.target)
    make_huge(review.project, "lib/dump")
    change = write_files(tmp_path / "change", {"lib/dump": "small"})
    archive = unpack(from_folder(change, review.project, state.base, state.rules))
    assert list(archive.changes) == ["lib/dump"]


def test_a_patch_is_refused_and_not_cut_off(review, tmp_path):
    state = current_state(review.home, review.target)
    _, refusal = _as_archive(make_huge(tmp_path, "all.patch"), review.project, state)
    assert refusal.reasons == ("'all.patch' is larger than 20 MB.",)
