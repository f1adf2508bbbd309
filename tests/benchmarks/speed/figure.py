"""What a speed benchmark reports: our cost beside another, from one run."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Figure:
    work: str
    ours: float
    unit: str  # of `ours` and `theirs`
    beside: str = ""
    theirs: float | None = None
    judged: Literal["ratio", "excess", "value"] = "ratio"
    aim: float | None = None  # the most that `result` should be

    @property
    def result(self):
        if self.judged == "value":
            return self.ours
        return self.ours / self.theirs if self.judged == "ratio" else self.ours - self.theirs
