"""The interface of every source: it is read, and gives a value with its evidence."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from pydantic import BaseModel

from supervisor.goals.rules.evidence import Layer
from supervisor.goals.rules.gap import Value
from supervisor.goals.sources.scene import Scene


@dataclass(frozen=True)
class Seen:
    value: Value | None  # None is unknown
    evidence: str = ""  # how it was got, for a person
    advice: str = ""  # what an agent could do about it
    layer: Layer | None = None  # if it is lower than the source's usual one
    stamp: str = ""  # if given, it changes when there is new data, and only that counts as a loop


class Source(BaseModel, ABC, frozen=True, extra="forbid"):
    """Its fields are its options. They are stored and shown, so they hold no secret."""

    kind: ClassVar[str]
    layer: ClassVar[Layer] = Layer.MECHANICAL
    confidence: ClassVar[float] = 0.9

    needs_target: ClassVar[bool] = False
    """It measures a version of the goal's target, so staged work can be measured too."""

    def anchored(self, folder: Path) -> Self:
        """The same source, with relative paths taken from `folder`."""
        return self

    def describe(self) -> str:
        """Exactly what will be read, for the person who must agree to it."""
        return " ".join([self.kind, *(f"{key}={value}" for key, value in self if value)])

    @abstractmethod
    def read(self, scene: Scene) -> Seen:
        """Raises Unobservable when there is no value to be had."""
