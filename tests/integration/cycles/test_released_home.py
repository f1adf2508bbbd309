"""A home in which a release left work unfinished opens, resumes and undoes."""

import sqlite3
from contextlib import closing

import pytest
from sqlmodel import select

from supervisor.candidates.verify import verify
from supervisor.cycles.plan import attempts_of, candidate_of
from supervisor.store.tables.core import CycleRow
from tests.support.dashboard import Dashboard
from tests.support.kept_homes import RELEASES, in_state, opened
from tests.support.model_server import fence
from tests.support.project import HALF, RIGHT, WRONG


def workflows(home):
    with closing(sqlite3.connect(home.folder / "workflows.sqlite")) as database:
        return dict(database.execute("SELECT workflow_uuid, status FROM workflow_status"))


@pytest.mark.parametrize("version", RELEASES)
def test_both_cycles_go_on_and_the_apply_is_undone(version, sandbox, cli, model, tmp_path):
    model.script, source = [fence(RIGHT)], tmp_path / "project/shout.py"
    with opened(version, tmp_path, "release") as home:
        [applied], [waiting] = in_state(home, "applied"), in_state(home, "waiting")
        paused, killed = home.all(select(CycleRow).order_by(CycleRow.created))
        assert (paused.status, killed.status) == ("paused", "running")
        assert workflows(home)[killed.workflow] == "PENDING"
        assert (source.read_text(), verify(home).damaged) == (HALF, [])

        for cycle in (killed, paused):
            _, err = cli.run("cycle", "shout", COLDFRAME_STYLE="fence")
            assert f"Going on with cycle {cycle.id} after attempt 1" in err
            assert [attempt.passed for attempt in attempts_of(home, cycle.id)] == [0, 12]
            assert candidate_of(home, cycle.id).verdict == "improved"
            assert workflows(home)[home.get(CycleRow, cycle.id).workflow] == "SUCCESS"
        assert len(model.requests) == 2

        dashboard = Dashboard(cli)
        with closing(dashboard.client) as client:
            assert waiting.headline in client.get(f"/candidates/{waiting.id}").text
            assert dashboard.post(f"/candidates/{applied.id}/undo").status_code == 303
        assert (source.read_text(), verify(home).damaged) == (WRONG, [])
        assert [one.id for one in in_state(home, "undone")] == [applied.id]
