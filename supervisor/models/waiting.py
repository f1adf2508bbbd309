"""Waiting that a stop flag can end."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from sandbox.errors import Stopped
from sandbox.process import POLL_SECONDS

T = TypeVar("T")


def pause(seconds: float, should_stop: Callable[[], bool]) -> None:
    deadline = time.monotonic() + seconds
    while not should_stop():
        if time.monotonic() >= deadline:
            return
        time.sleep(POLL_SECONDS)
    raise Stopped


def wait_for(blocking: Callable[[], T], should_stop: Callable[[], bool]) -> T:
    """Call `blocking` in a thread, which is abandoned on a stop: it cannot be interrupted."""
    result: Future[T] = Future()

    def call() -> None:
        try:
            result.set_result(blocking())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    while not wait([result], POLL_SECONDS).done:
        if should_stop():
            raise Stopped
    return result.result()
