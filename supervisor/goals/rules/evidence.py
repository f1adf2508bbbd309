"""The three layers of evidence, and how much each may claim."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Protocol, TypeVar


class Layer(StrEnum):
    MECHANICAL = "mechanical"
    REVIEW = "review"  # by a model that sees the artefacts, and not the agent's account
    REPORT = "report"  # the agent's own word


_CONFIDENCE = {Layer.MECHANICAL: (0.85, 1), Layer.REVIEW: (0.5, 0.84), Layer.REPORT: (0, 0.49)}
_CAP = {Layer.MECHANICAL: 1, Layer.REVIEW: 0.9, Layer.REPORT: 0.7}


class _Layered(Protocol):
    @property
    def layer(self) -> str: ...


Layered = TypeVar("Layered", bound=_Layered)


def confidence_in(layer: Layer, claimed: float) -> float:
    least, most = _CONFIDENCE[layer]
    return min(most, max(least, claimed))


def progress(gap: float, layer: Layer, *, confirmed: bool = False) -> float:
    """From 0 to 1. Only the person's confirmation lifts a layer's cap."""
    return min(1 - gap, 1 if confirmed else _CAP[layer])


def strongest(conflicting: Iterable[Layered]) -> Layered:
    """The first of the highest layer."""
    return max(conflicting, key=lambda one: _CAP[Layer(one.layer)])


def claimed_value(report: str, dimension: str) -> float | None:
    """The last number that an agent's report gives for the dimension: "coverage is now 95%"."""
    pattern = rf"(?i)\b{re.escape(dimension)}\b[^.\n]{{0,40}}?(?:\b(?:is|now|to|at)|[:=]) *"
    found = re.findall(pattern + r"(-?\d{1,15}(?:\.\d+)?)", report)
    return float(found[-1]) if found else None
