"""A metric's hidden twin: its verdict, and what keeps it from the agent."""

import tomllib
from dataclasses import make_dataclass
from types import SimpleNamespace

import pytest

from corpus.cases import Corpus
from corpus.errors import CorpusError
from corpus.project.detect import detect
from corpus.project.draft import InitOptions
from corpus.scorer import Batch, Score
from corpus.scorers.shared.twin import copies_of
from corpus.stats.measurement import Gauge, Measurement
from corpus.stats.reruns import Rerunner
from corpus.target import parse_target
from corpus.verdict import judge
from quarantine.archive import check, pack, unpack
from quarantine.errors import Rejected
from quarantine.snapshot import take_snapshot
from supervisor.candidates.quoting import twin_phrases
from supervisor.cycles.worker_target import WorkerTarget
from supervisor.targets.state import read_state
from tests.support.project import SECRET, snapshot_of, write_files

CONFIG = f"""name = "fit"
task = "Fit it."
editable = ["**"]
include = ["{SECRET}/rows.csv"]

[score]
kind = "metric"
metric = "output"
direction = "raise"
guard = "true"
command = "python3 run.py train.csv"
hidden_command = "python3 {SECRET}_run.py"  # on {SECRET}
hidden = ["{SECRET}/rows.csv", "{SECRET}_run.py", "data/held-*.csv"]

[sandbox]
dependencies = []
env = {{ TZ = "UTC" }}
"""
HIDDEN = [f"{SECRET}/rows.csv", f"{SECRET}_run.py", "data/held-1.csv"]
NOISE = [0, 3, -2, 5, -4, 1, -1, 2]


@pytest.fixture
def fit(tmp_path):
    files = {"coldframe.toml": CONFIG, "run.py": "", "data/train.csv": "1", "data.py": ""}
    return write_files(tmp_path / "fit", files | dict.fromkeys(HIDDEN, SECRET))


def measured(before, after):
    after = after if isinstance(after, list) else [after] * 8
    return Measurement(gauge=Gauge(name="f1", unit="", sign=1), before=[before] * 8, after=after)


@pytest.mark.parametrize(
    ("visible", "hidden", "verdict"),
    [
        (110, 51, "improved"),
        (100, 51, "improved"),
        (110, 50, "overfit"),
        (110, 40, "overfit"),
        (100, 50, "unchanged"),
        (100, 40, "regressed"),
        (90, 60, "regressed"),
        (200, [50 + n for n in NOISE], "overfit"),
        (101, [50 + n for n in NOISE], "unchanged"),  # so small a gain would be lost in that noise
    ],
)
def test_the_twin_decides(visible, hidden, verdict):
    nothing = Score(Batch([]), Batch([]))
    sides = {"measured": measured(100, visible), "twin": measured(50, hidden)}
    found = judge(nothing, nothing, guard_failure=None, copied=[], **sides)
    assert (found.verdict, found.is_noisy) == (verdict, isinstance(hidden, list))
    assert "The hidden f1 went from 50 to" in " ".join(found.reasons)
    assert f"The visible f1 went from 100 to {visible}" in " ".join(found.reasons)


def test_its_files_stay_out_of_the_snapshot_and_bind_the_verdict(rows, fit):
    state = read_state(rows.home, fit)
    assert list(state.base.files) == ["data.py", "data/train.csv", "run.py"]
    scored = SimpleNamespace(**state.columns)
    for path in ("data/held-1.csv", "data/held-2.csv"):
        write_files(fit, {path: "other"})
        assert read_state(rows.home, fit).differences(scored) == ["the cases"]


@pytest.mark.parametrize(
    "path",
    [
        *HIDDEN,
        "data/held-9.csv",
        "data/HELD-1.csv",
        "data/held-1.csv/x",
        SECRET,
        f"{SECRET}/csv.py",
        f"{SECRET}_run/__init__.py",
    ],
)
def test_a_change_can_neither_make_nor_shadow_them(rows, fit, path):
    state = read_state(rows.home, fit)

    def submit(*paths):
        files = snapshot_of(dict.fromkeys(paths, "new")).files
        check(unpack(pack("fit", state.base, files)), state.rules, state.base)

    submit("data.py", "data/more.csv")
    with pytest.raises(Rejected):
        submit(path)


def test_a_worker_is_told_nothing_of_it(rows, fit):
    visible = SimpleNamespace(scorer=None, observe=lambda base: Batch([]))
    state = read_state(rows.home, fit)
    sent = WorkerTarget.of(SimpleNamespace(state=state, corpus=Corpus([]), visible=visible)).config
    assert [word for word in (SECRET, "held") if word in sent.decode()] == []
    told = parse_target(sent)
    assert (told.score.command, told.sandbox) == (state.target.score.command, state.target.sandbox)


def test_a_note_may_quote_only_the_visible_reading(rows, fit):
    runs = SimpleNamespace(
        after=Score(Batch([]), Batch([])),
        measured=measured(0.512, 0.934),
        twin_measured=measured(0.512, 0.617),
    )
    phrases = twin_phrases(read_state(rows.home, fit), runs)
    assert {"0.617", f"python3 {SECRET}_run.py", *HIDDEN} <= set(phrases)
    assert not {"0.512", "0.934"} & set(phrases)


def test_a_change_on_which_only_the_twin_fails_is_broken(rows, fit):
    Giving = make_dataclass("Giving", ["config", "confirm", ("noisy", bool, False)])
    state, nothing = read_state(rows.home, fit), Score(Batch([]), Batch([]))
    error = "`run` failed (exit 1): KeyError: 'Zanzibar'"
    visible = Giving(state.target.score, lambda _: measured(1, 2))
    twin = Giving(state.target.score, lambda _: error)
    runs = Rerunner(visible, state.base, state.base, nothing, nothing, twin=twin)
    runs.measure()
    assert (runs.decide(None, []).verdict, runs.measured) == ("broken", None)
    assert "Zanzibar" in twin_phrases(state, runs)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("hidden_command", "# hidden_command", "no `hidden_command`"),
        ('"output"', '"size"', "measures no command"),
    ],
)
def test_half_a_twin_is_refused(old, new, problem):
    with pytest.raises(CorpusError, match=problem):
        parse_target(CONFIG.replace(old, new).encode())


def test_a_visible_file_that_repeats_the_hidden_rows_is_named():
    lines = ["x,y\n", *(f"{n},{n * n}\n" for n in range(40))]
    hidden = snapshot_of({"test.csv": "".join([lines[0], *lines[30:]])})
    base = snapshot_of({"all.csv": "".join(lines), "train.csv": "".join(lines[:30])})
    assert [one.cases for one in copies_of(hidden, base)] == [["all.csv repeats test.csv"]]


def test_init_hides_what_only_the_second_command_names(tmp_path):
    sources = dict.fromkeys(["pkg/model.py", "pkg/run.py", "data/a.csv", "data/b/1.csv"], "")
    files = {".gitignore": "data/", "test_a.py": "def test_a(): pass", **sources}
    folder = write_files(tmp_path / "p", files)
    commands = {"command": "python3 pkg/run.py data/a.csv"}
    commands["hidden_command"] = "python3 pkg/run.py --data=./data/b/"
    draft = detect(folder, take_snapshot(folder), InitOptions("higher", **commands))
    config = tomllib.loads(draft.text)
    assert (config["editable"], config["include"]) == (
        ["pkg/model.py"],
        ["data/a.csv", "data/b/**"],
    )
    assert config["score"] == {
        "kind": "metric",
        "metric": "output",
        "direction": "raise",
        "hidden": ["data/b/**"],
        **commands,
    }
    with pytest.raises(CorpusError, match="hidden twin needs a command"):
        detect(folder, take_snapshot(folder), InitOptions("size", hidden=("data/b",)))
