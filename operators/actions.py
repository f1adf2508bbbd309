"""The actions that the host will perform. Whatever a parser returns is checked against these."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from operators.errors import Unreadable

_Number = Annotated[int | float, Field(ge=0, le=100_000)]


class _Action(BaseModel, frozen=True, strict=True):
    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Click(_Action, frozen=True):
    action: Literal["click", "double_click"]
    x: _Number
    y: _Number


class ClickLabel(_Action, frozen=True):
    action: Literal["click"]
    label: str = Field(min_length=1, max_length=200)


class Type(_Action, frozen=True):
    action: Literal["type"]
    text: str = Field(max_length=10_000)
    x: _Number | None = None  # some dialects name the field to type into
    y: _Number | None = None
    press_enter: bool = False


class Key(_Action, frozen=True):
    action: Literal["key"]
    keys: str = Field(min_length=1, max_length=60)


class Scroll(_Action, frozen=True):
    action: Literal["scroll"]
    direction: Literal["up", "down", "left", "right"]


class Plain(_Action, frozen=True):
    action: Literal["wait", "done"]


Action = Click | ClickLabel | Type | Key | Scroll | Plain
_ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(union_mode="left_to_right")])


def validate(text: str | bytes) -> Action:
    """From JSON; extra keys are dropped. Raises Unreadable."""
    try:
        return _ACTION.validate_json(text)
    except ValidationError:
        shown = text.decode(errors="replace") if isinstance(text, bytes) else text
        raise Unreadable(f"{shown.strip()[:200]} is not a valid action") from None
