"""Waiting for a model's server or for room, on a clock that only the pauses move."""

import errno
import threading
from contextlib import closing, nullcontext
from types import SimpleNamespace

import pytest

from sandbox.errors import Stopped
from supervisor.cycles.recovery import patience
from supervisor.errors import ModelError, Outage, explain
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers.openai import ServerModel
from supervisor.settings import Settings
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration
from tests.support.model_server import Raw, refuses
from tests.support.models import HELLO

BUSY = refuses(503, "Loading")


@pytest.fixture
def night(monkeypatch, server):
    """Ten minutes."""
    night = SimpleNamespace(now=0, shown=[], is_stopped=False)

    def pause(seconds, should_stop):
        night.now += max(0, seconds)
        if should_stop():
            raise Stopped

    monkeypatch.setattr(patience, "pause", pause)
    monkeypatch.setattr(patience, "time", SimpleNamespace(monotonic=lambda: night.now, time=float))
    progress = SimpleNamespace(
        say=print,
        waiting=lambda text: nullcontext(night.shown.append(text)),
        should_stop=lambda: night.is_stopped,
        interrupted=threading.Event(),
    )
    night.patience = patience.Patience(progress, 600)
    model = night.patience.around(ServerModel(Endpoint(server.url), "m", Settings(), print))
    night.ask = lambda should_stop=lambda: False: model.reply(HELLO, should_stop)
    return night


def test_an_outage_is_waited_out_for_as_long_as_the_server_asks(night, server):
    server.script = [Raw(429, "", {"Retry-After": "300"}), *[BUSY] * 6, "Hi"]
    assert night.ask().text == "Hi"
    assert night.now == 300 + 2 + 4 + 8 + 3 * 15
    assert night.shown[0].endswith("HTTP 429. Trying again in 5 min.")


@pytest.mark.parametrize(
    ("refusal", "kind"),
    [(refuses(401, "Bad key"), ModelError), (Raw(429, "", {"Retry-After": "601"}), Outage)],
)
def test_what_cannot_pass_in_time_is_not_waited_for(night, server, refusal, kind):
    server.script = [refusal]
    with pytest.raises(ModelError) as raised:
        night.ask()
    assert (type(raised.value), night.now) == (kind, 0)


def test_waiting_ends_with_the_cycles_time(night, server):
    server.script = [BUSY]
    with pytest.raises(Outage):
        night.ask()
    assert 585 <= night.now < 600


def test_an_outage_that_outlasts_a_conversation_is_not_the_attempts_failure(night, server):
    server.script = [BUSY]
    with pytest.raises(Outage):
        night.ask(lambda: night.now > 30)
    night.is_stopped = True
    with pytest.raises(Stopped):
        night.ask(lambda: night.now > 60)


def test_a_full_disk_is_named_and_the_work_goes_on_once_there_is_room(night, tmp_path, caplog):
    with closing(Home(Settings())) as home:
        pages = iter([1, 1, 10**6])

        def write():
            with home.transaction() as session:
                session.connection().exec_driver_sql(f"PRAGMA max_page_count={next(pages)}")
                session.add(Registration(name="big", folder="x" * 10**6))

        with pytest.raises(OSError, match="No space") as raised:
            write()
        assert raised.value.errno == errno.ENOSPC
        assert explain(raised.value)[0] == f"The disk is full ({home.folder}/coldframe.sqlite)."
        night.patience.outlast_full_disk(write, tmp_path)
        assert home.get(Registration, "big")
    assert "goes on once there is room" in caplog.text
