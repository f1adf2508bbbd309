"""Adding a goal on a target."""

import pytest

from supervisor.errors import SupervisorError


@pytest.mark.parametrize(
    ("dims", "words"),
    [
        (["score:min:90"], "runs from 0 to 1"),
        (["scor:min:1"], "no data source 'scor'"),
        (["metric:min:1"], "has no metric"),
        (["score:min:1", "score:max:1"], "given twice"),
        ([], "has no dimension"),
    ],
)
def test_a_goal_that_cannot_be_measured_is_refused(project, goals, dims, words):
    with pytest.raises(SupervisorError, match=words):
        goals.add("Better", target=str(project), dims=dims)
    assert goals.all() == []
