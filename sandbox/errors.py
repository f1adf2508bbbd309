"""What can go wrong with a sandbox.

SandboxError
├── NoEngine        nothing answers
├── NoImage         the image, or a package for it, is missing and cannot be made
├── NotContained    the engine does not enforce a limit
└── EngineFault     the engine failed during the work

Stopped is not an error: the caller asked for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager


class SandboxError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class NoEngine(SandboxError):
    pass


class NoImage(SandboxError):
    pass


class NotContained(SandboxError):
    pass


class EngineFault(SandboxError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "Check the engine with `coldframe doctor`, then try again.")


class Stopped(Exception):
    """The work was abandoned because its stop flag was raised."""


@contextmanager
def engine_faults(doing: str) -> Iterator[None]:
    """Translate the errors of the docker SDK and of its connection."""
    from docker.errors import APIError, DockerException

    try:
        yield
    except APIError as error:
        raise EngineFault(f"The engine failed while {doing}: {error.explanation}") from error
    except (DockerException, OSError) as error:
        raise EngineFault(f"The engine stopped answering while {doing}.") from error
