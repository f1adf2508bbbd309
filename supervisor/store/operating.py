"""What an operator's run keeps from its start."""

from typing import Any

from pydantic import BaseModel

from operators.coordinates import Space
from operators.prompt import Dialect


class Operating(BaseModel, frozen=True):
    model: dict[str, Any]  # the choice of vision model
    parser_target: str
    parser: str  # that target's snapshot
    space: Space = "pixels"
    dialect: Dialect = "json"
    labels: bool = False
