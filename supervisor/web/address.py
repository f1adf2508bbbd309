"""Tell other processes where this home's dashboard is, for as long as it runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from supervisor.store.home import Home

_PREFIX = "dashboard-"


@contextmanager
def announced(home: Home, port: int) -> Iterator[None]:
    with home.lock(f"{_PREFIX}{port}"):
        yield


def running_dashboard(home: Home) -> str | None:
    for path in (home.folder / "locks").glob(f"{_PREFIX}*"):
        if not (lock := home.try_lock(path.name)):
            return f"http://127.0.0.1:{path.name.removeprefix(_PREFIX)}"
        lock.release()
    return None


def where_to_find(home: Home, page: str) -> str:
    dashboard = running_dashboard(home)
    serving = "`coldframe serve` (or `make run` in Coldframe's checkout)"
    return f"at {dashboard}{page}" if dashboard else f"with {serving}, on the page {page}"
