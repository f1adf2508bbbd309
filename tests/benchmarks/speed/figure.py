"""What a speed benchmark reports: our cost beside another, from one run."""

from dataclasses import dataclass
from typing import Literal

HEADING = "| work | Coldframe | beside | result | aim |\n|---|---|---|---|---|"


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

    @property
    def row(self):
        unit = {"ratio": " times", "excess": f" {self.unit} more", "value": f" {self.unit}"}
        beside = "" if self.theirs is None else f"{self.beside}: {self.theirs:.3g} {self.unit}"
        result = f"{self.result:.3g}{unit[self.judged]}"
        aim = (
            f"{self.aim:.3g}, {'met' if self.result <= self.aim else '**missed**'}"
            if self.aim
            else ""
        )
        return f"| {self.work} | {self.ours:.3g} {self.unit} | {beside} | {result} | {aim} |"
