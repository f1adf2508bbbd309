"""Cycles from Python, and the examples of docs/how-to/extending.md, on real containers."""

import re
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from supervisor import api
from supervisor.candidates.submit import submit
from supervisor.cli.output.cycles import report_candidate
from supervisor.cli.terminal import Terminal
from supervisor.errors import SupervisorError
from supervisor.progress import Silent
from supervisor.targets.registry import add_target
from tests.support.dashboard import in_process
from tests.support.extensions import EXAMPLES, TARGET, extended
from tests.support.model_server import HANG, fence
from tests.support.project import HALF, WRONG, write_files

TABLE = """from corpus.check import Finding
def check(change):
    yield Finding(title="A table.", text="Of <b>calls</b>.", rows=[["call", "was"], ["f(1)", "2"]])
"""


def test_the_documented_five_lines_run_a_cycle_and_read_its_candidate(sandbox):
    page = (Path(__file__).parents[2] / "docs/reference/python.md").read_text()
    with redirect_stdout(printed := StringIO()):
        exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names := {})
    assert re.match(r"improved \d+ fixed.*\+\+\+ b/stats.py", printed.getvalue(), re.S)
    assert api.read_candidate(names["candidate"].id) == names["candidate"]


def test_stopping_keeps_the_best_so_far_and_applies_nothing(sandbox, model, project, monkeypatch):
    class Impatient(Silent):
        def should_stop(self):
            return model.hanging.is_set()

    monkeypatch.setenv("COLDFRAME_STYLE", "fence")
    monkeypatch.setenv("COLDFRAME_MODELS", '{"coder": "other"}')
    model.models, model.script = ["scripted", "other"], [fence(HALF), HANG]
    candidate = api.run_cycle(project, progress=Impatient())
    assert (candidate.verdict, candidate.state) == ("improved", "waiting")
    assert {request["model"] for request in model.requests} == {"other"}
    assert (project / "shout.py").read_text() == WRONG

    model.script = [fence(WRONG)]
    assert api.run_cycle(project, attempts=1) is None
    with pytest.raises(SupervisorError, match="`attempts` is 0"):
        api.run_cycle(project, attempts=0)


def test_a_new_scorer_and_a_new_check_reach_the_terminal_and_the_page(home, tmp_path, capsys):
    files = {
        "coldframe.toml": TARGET.replace("cases.jsonl", "cases.csv"),
        "cases.csv": "input,expected,split\na,A,visible\nb,B,hidden\n",
        "main.sh": 'echo "$1"\n',
    }
    change = write_files(tmp_path / "change", {"main.sh": 'echo "$1" | tr a-z A-Z  # TODO: é\n'})
    with extended(tmp_path, EXAMPLES | {"corpus/checks/table.py": TABLE}):
        target = add_target(home, write_files(tmp_path / "upper", files))
        candidate = submit(home, target, change, Silent())
        report_candidate(home, Terminal(False), candidate)
        with in_process(home) as client:
            html = client.get(f"/candidates/{candidate.id}").text
            assert "A script gets its cases right" in client.get("/new-target").text
    assert candidate.verdict == "improved"
    said = capsys.readouterr().out
    assert "  A table.\n    Of <b>calls</b>.\n    call | was\n    f(1) | 2\n  It leaves" in said
    assert '<a href="#file-1-1"><code>main.sh:1</code></a> adds a TODO' in html
    assert "Of &lt;b&gt;calls" in html
    assert '<td data-title="was">2</td>' in html
