"""Why an operator stops."""

from enum import StrEnum


class OperatorEnding(StrEnum):
    FINISHED = "the page is finished"
    DONE = "the operator said that it was done"
    STEPS = "the operator ran out of steps"
    TIME = "the operator ran out of time"
    STUCK = "the operator kept repeating one action on an unchanged screen"
    UNREADABLE = "the operator's replies gave no action that the parser could read"
