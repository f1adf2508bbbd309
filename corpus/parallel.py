"""Run containers side by side, where no clock is read in them."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_T = TypeVar("_T")
_MOST = 4


def side_by_side(*jobs: Callable[[], _T]) -> list[_T]:
    """Their results, in their order. If one raises, those that have not begun are dropped."""
    pool = ThreadPoolExecutor(max(2, min(os.cpu_count() or 1, _MOST)))
    try:
        return list(pool.map(lambda job: job(), jobs))
    finally:
        pool.shutdown(cancel_futures=True)
