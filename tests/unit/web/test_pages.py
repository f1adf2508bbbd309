"""The dashboard's pages, from the app itself and without a browser."""

from supervisor.targets.built_in import SHIPPED
from tests.support.dashboard import in_process
from tests.support.stored import files_in


def test_an_example_that_was_never_used_is_shown_without_being_copied(rows):
    with in_process(rows.home) as client:
        for name in SHIPPED:
            assert "<h2>coldframe.toml</h2>" in client.get(f"/targets/{name}").text, name
    assert files_in(rows.home) == {}
