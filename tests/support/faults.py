"""Run an action in a forked child, and let something go wrong at its nth operation.

The operations are counted, not listed: each audited call of `os` that changes something, each
file opened for writing, each fsync, and each statement and commit of the database, the commit
both before and after it takes effect.
"""

import errno
import gc
import os
import pickle
import resource
import signal
import sqlite3
import sys
from dataclasses import dataclass

from sqlalchemy.engine.default import DefaultDialect

_READS = ("os.listdir", "os.scandir", "os.kill")
_NEED_NO_SPACE = ("os.rename", "os.remove", "os.rmdir", "SELECT", "committed")
_OF_THE_DATABASE = ("SELECT", "statement", "commit", "committed")


@dataclass
class Outcome:
    reached: bool = True  # whether the action had that many operations
    killed: bool = True
    error: tuple[type, str] | None = None


def kill(operation, first):
    os.kill(os.getpid(), signal.SIGKILL)


def one_failure(operation, first):
    if first and operation in _OF_THE_DATABASE:
        raise sqlite3.OperationalError("database or disk is full")
    if first:
        raise OSError(errno.ENOSPC, "No space left on device")


def full_disk(operation, first):
    """It stays full."""
    if operation not in _NEED_NO_SPACE:
        one_failure(operation, True)


def lost_database(operation, first):
    if operation in _OF_THE_DATABASE:
        one_failure(operation, True)


def short_write(operation, first):
    """The kernel cuts each write short from now on, SQLite's too, and then refuses the rest."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (2, 2))


def torn_write(operation, first):
    """The same, but the kernel then kills the process."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    short_write(operation, first)


# Started at any other operation, these would only repeat a trial.
_STARTS = {
    short_write: ("open", "commit", "committed"),
    torn_write: ("open", "commit", "committed"),
    lost_database: _OF_THE_DATABASE,
}


def sabotaged(action, step, fault, starts=None) -> Outcome:
    """`fault(operation, first)` is called before the operation `step`, and before each later one.

    `step` is a number, or the name of the first such operation. `starts` are those that count.
    """
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        with open(reading, "rb") as stream:
            said = stream.read()
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert said or code in (-signal.SIGKILL, -signal.SIGXFSZ, 9), code
        return pickle.loads(said) if said else Outcome()
    try:
        gc.disable()  # it would touch, and so copy, all of the parent's memory
        outcome = _run(action, step, fault, starts or _STARTS.get(fault))
        os.write(writing, pickle.dumps(outcome))
    finally:
        os._exit(0)


def _run(action, step, fault, starts):
    outcome, count, busy = Outcome(reached=False, killed=False), 0, False

    def tick(operation):
        nonlocal count, busy
        counts = operation in starts if starts else operation != "SELECT"
        if not busy and (outcome.reached or (counts and step in (count, operation))):
            first, outcome.reached, busy = not outcome.reached, True, True
            try:
                fault(operation, first)
            finally:
                busy = False
        count += counts

    def audit(event, arguments):
        if (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)) or (
            event.startswith("os.") and event not in _READS
        ):
            tick(event)

    def execute(dialect, cursor, statement, *more, real=DefaultDialect.do_execute):
        tick("SELECT" if statement.startswith("SELECT") else "statement")
        real(dialect, cursor, statement, *more)

    def commit(dialect, connection):
        if connection.in_transaction:
            tick("commit")
            connection.commit()
            tick("committed")

    os.fsync = lambda _: tick("fsync")  # the machine stays up, so none needs to reach the disk
    DefaultDialect.do_execute, DefaultDialect.do_commit = execute, commit
    sys.addaudithook(audit)
    try:
        action()
    except BaseException as error:
        outcome.error = type(error), str(error)
    return outcome
