"""What can go wrong with an operator.

OperatorError    there is no browser, it failed, or no operator is free

Unreadable is not an error of the run: the model is told, and tries again.
"""


class OperatorError(Exception):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


class Unreadable(Exception):
    """A reply gave no valid action."""
