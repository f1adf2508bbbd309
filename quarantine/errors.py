"""What can go wrong with snapshots, archives and source folders.

QuarantineError
├── Rejected    an archive failed its checks
├── Conflict    a file is not what a change expects to find
├── GitError    a git command failed; it stands in `git/checkout.py`
└── InDoubt     a write was cut short, and only recovery can settle it
"""

from collections.abc import Sequence


class QuarantineError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class Rejected(QuarantineError):
    def __init__(self, reasons: Sequence[str]) -> None:
        super().__init__(" ".join(reasons), "Correct that and submit the change again.")
        self.reasons = tuple(reasons)


class Conflict(QuarantineError):
    def __init__(self, paths: Sequence[str], problem: str = "", remedy: str = "") -> None:
        super().__init__(
            problem or f"{', '.join(paths)} changed in the meantime, so nothing was written.",
            remedy or "Your edit is untouched. Reload the candidate's page for the next step.",
        )
        self.paths = tuple(paths)


class InDoubt(QuarantineError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"{cause} The change is neither finished nor taken back yet.",
            "Mend that, then try again. Whatever next reads the target settles it first.",
        )
