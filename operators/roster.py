"""There are exactly two operators, and each drives one page at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path

from filelock import FileLock, Timeout

from operators.errors import OperatorError


class Operator(StrEnum):
    """Named for the target that each improves."""

    PARSER = "action-parser"
    ZENCODE = "zencode"


@contextmanager
def on_duty(target: str, locks: Path) -> Iterator[Operator]:
    """The target's own operator, or for any other target whichever is free.

    Raises OperatorError if there is none. The lock holds across processes.
    """
    for operator in [own for own in Operator if own == target] or list(Operator):
        lock = FileLock(locks / f"operator-{operator}")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            continue
        try:
            yield operator
        finally:
            lock.release()
        return
    raise OperatorError(
        f"No operator is free for {target}, and there are only two.",
        "Wait for a running cycle to end, or stop it on the dashboard.",
    )
