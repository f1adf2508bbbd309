"""The supervisor's own errors, and the words for every error that a person can act on.

SupervisorError
├── NotFound      no such target, cycle, candidate or goal
├── FieldError    the value of one field of a form is refused
├── AgentError    an agent cannot be used at all, which is no failure of its work
├── Unobservable  a source gave no value
└── ModelError    the model or its server failed
    ├── Outage    the server is away, busy or limiting, which may pass
    └── BadSample it works, but fails on one conversation
"""

import errno
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from corpus.errors import CorpusError, closest
from operators.errors import OperatorError
from quarantine.errors import QuarantineError
from sandbox.errors import EngineFault, NoEngine, SandboxError
from zencode.errors import BadReply, ZenCodeError


class SupervisorError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class NotFound(SupervisorError):
    pass


class FieldError(SupervisorError):
    def __init__(self, field: str, message: str, remedy: str) -> None:
        super().__init__(message, remedy)
        self.field = field


class AgentError(SupervisorError):
    pass


class Unobservable(SupervisorError):
    pass


class ModelError(SupervisorError):
    pass


class Outage(ModelError):
    retry_after = 0.0  # seconds, as the server asks


class BadSample(ModelError, BadReply):
    def __init__(self, message: str, remedy: str) -> None:
        BadReply.__init__(self, message, remedy)


_WITH_REMEDY = (
    SupervisorError,
    SandboxError,
    QuarantineError,
    CorpusError,
    ZenCodeError,
    OperatorError,
)
EXPECTED = (*_WITH_REMEDY, OSError)


@contextmanager
def about_field(name: str) -> Iterator[None]:
    """An error in this block is shown beside the form's field of that name."""
    try:
        yield
    except FieldError:
        raise
    except EXPECTED as error:
        raise FieldError(name, *explain(error)) from error


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    """The remedy for a typo, if `word` looks like one."""
    return f"Did you mean {meant}?" if (meant := closest(word, choices)) else None


def is_disk_full(error: BaseException) -> bool:
    """As the system says it, or a database's driver behind SQLAlchemy."""
    driver = getattr(error, "orig", None)
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(driver, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(driver, "sqlstate", None) == "53100"
    )


@contextmanager
def unless_disk_full() -> Iterator[None]:
    """For a write that the next run makes up for."""
    try:
        yield
    except Exception as error:
        if not is_disk_full(error):
            raise


def kind_of_fault(error: Exception) -> str | None:
    """`outage` if something is away, `engine` if that failed at work, None if it will not pass."""
    if isinstance(error, NoEngine):
        return "outage"
    return "engine" if any(isinstance(e, EngineFault) for e in (error, error.__cause__)) else None


def log_if_unexpected(what: str, error: Exception) -> None:
    """A fault of Coldframe itself gets its traceback, which `explain` asks the person for."""
    if not (isinstance(error, EXPECTED) or is_disk_full(error)):
        logging.getLogger("coldframe").error("%s failed", what, exc_info=error)


def explain(error: BaseException) -> tuple[str, str]:
    """What happened, and what to do next."""
    path = getattr(error, "filename", None)
    where = f" ({path})" if path else ""
    if is_disk_full(error):
        return f"The disk is full{where}.", "Make room on it; `coldframe cleanup` frees some."
    if isinstance(error, OSError):
        return (
            f"{error.strerror or error}{where}.",
            "Check the path, its permissions and free space.",
        )
    if isinstance(error, _WITH_REMEDY):
        return str(error), error.remedy
    return f"Coldframe itself failed: {error!r}.", "Please report this, with the traceback."
