"""The results of the snapshots that were scored lately. A night's worth would fill the memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection

from corpus.scorer import Batch

_MOST_BATCHES, _MOST_OBSERVATIONS = 100, 10_000


class RecentBatches:
    """By the snapshot's hash."""

    def __init__(self) -> None:
        self._batches = OrderedDict[str, Batch]()
        self._lock = threading.Lock()  # attempts share an evaluator

    def get(self, key: str, observe: Callable[[], Batch]) -> Batch:
        with self._lock:
            if key in self._batches:
                self._batches.move_to_end(key)
                return self._batches[key]
        batch = observe()
        with self._lock:
            return self._batches.setdefault(key, batch)

    def trim(self, needed: Collection[str]) -> None:
        """Of the others, keep the newest that fit."""
        with self._lock:
            others, observations = [key for key in self._batches if key not in needed], 0
            for place, key in enumerate(reversed(others)):
                observations += self._batches[key].total
                if place >= _MOST_BATCHES or observations > _MOST_OBSERVATIONS:
                    del self._batches[key]
