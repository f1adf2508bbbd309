import pytest

from tests.support.dashboard import in_process


@pytest.fixture
def client(rows):
    with in_process(rows.home) as opened:
        opened.headers["Origin"] = "http://127.0.0.1:1"
        yield opened
