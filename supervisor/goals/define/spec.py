"""A goal as it is asked for: by flags, by a TOML file, or by a model's proposal."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date, datetime, time
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, field_validator

from corpus.casefiles.amounts import bare_amount
from corpus.errors import closest
from corpus.text import decode, read_bytes
from supervisor.durations import seconds_in
from supervisor.errors import FieldError, SupervisorError, explain
from supervisor.goals.rules.gap import Threshold, as_number

MOST_CHILDREN, DEEPEST = 5, 3
NAME = r"^[A-Za-z][\w.-]{0,39}$"
_DIM_FORMS = "Write NAME:min:90, NAME:max:5, NAME:range:1:9, NAME:match:TEXT or NAME:present."

Model = TypeVar("Model", bound=BaseModel)


def _seconds(value: Any) -> float:
    if not isinstance(value, str):
        raise ValueError('should have a unit, like "20m", "8h" or "7d"')
    return seconds_in(value)


Duration = Annotated[float, BeforeValidator(_seconds)]


class DimensionSpec(Threshold, frozen=True):
    """A dimension whose source has not been looked up yet."""

    name: str = Field(pattern=NAME)
    source: str | dict[str, Any] | None = None  # by default, the one of the same name
    every: Duration | None = None
    impact: float = Field(default=1, gt=0, le=10)
    after: tuple[str, ...] = ()


class Budget(BaseModel, frozen=True, extra="forbid"):
    loops: int | None = Field(default=None, gt=0)
    tokens: int | None = Field(default=None, gt=0)
    time: Duration | None = None


class GoalSpec(BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True):
    text: str = Field(min_length=1, max_length=2000)
    target: str | None = None
    agent: str | None = None
    deadline: datetime | None = None
    budget: Budget = Budget()
    dimensions: list[DimensionSpec] = Field(default=[], max_length=20)
    subgoals: list["GoalSpec"] = Field(default=[], max_length=MOST_CHILDREN)

    @field_validator("deadline", mode="before")
    @classmethod
    def _is_a_moment(cls, value: Any) -> Any:
        return moment(value) if value else None


def moment(value: object) -> datetime:
    """A day stands for its end, in local time."""
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    try:
        found = datetime.fromisoformat(text)
        if not 1970 < found.year < 3000:
            raise ValueError(text)
    except ValueError:
        raise ValueError("should be a date like 2027-03-31, or 2027-03-31T18:00") from None
    return found if re.search(r"[T ]", text) else datetime.combine(found, time(23, 59, 59))


def typed_number(text: str) -> float | None:
    """Also with a currency, or with commas between thousands. A point is the decimal mark."""
    bare = bare_amount(text) or text
    is_grouped = re.fullmatch(r"-?[1-9]\d{0,2}([, ']\d{3})+(\.\d+)?", bare)
    return as_number(re.sub("[, ']", "", bare) if is_grouped else bare)


def parse_dim(text: str) -> DimensionSpec:
    name, _, rest = text.strip().partition(":")
    kind, _, value = rest.partition(":")
    words = value.replace("..", ":").split(":")
    numbers = [typed_number(word) for word in words]
    if name == "score":  # a share
        numbers = [n / 100 if n and "%" in w else n for n, w in zip(numbers, words, strict=True)]
    keys = {"min": ["min"], "max": ["max"], "range": ["min", "max"]}.get(kind, [])
    fields: dict[str, Any]
    if len(keys) == len(numbers) and None not in numbers:
        fields = dict(zip(keys, numbers, strict=True))
    elif (kind, bool(value)) in (("match", True), ("present", False)):
        fields = {kind: value or True}
    else:
        raise FieldError("dims", f"{text!r} is not a dimension.", _DIM_FORMS)
    try:
        return checked(DimensionSpec, {"name": name, **fields}, f"The dimension {text!r}")
    except FieldError as error:
        raise FieldError("dims", *explain(error)) from None


def read_spec(path: Path) -> GoalSpec:
    text = decode(read_bytes(path, "Check the path."), str(path))
    try:
        return checked(GoalSpec, tomllib.loads(text), str(path))
    except tomllib.TOMLDecodeError as error:
        remedy = 'Correct that line. Text goes in straight quotes, as in text = "Ship it".'
        raise SupervisorError(f"{path} is not valid TOML: {error}.", remedy) from None


def checked(model: type[Model], fields: Mapping[str, Any], where: str) -> Model:
    """Raises SupervisorError that names the key."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        # A mistyped key is also a missing one, and the typo is the cause.
        fault = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    names = [part for part in fault["loc"] if isinstance(part, str)]
    tables: dict[str, type[BaseModel]] = {"dimensions": DimensionSpec, "budget": Budget}
    known = next((tables[n] for n in names[:-1] if n in tables), model).model_fields
    key = ".".join(str(p + 1) if isinstance(p, int) else p for p in fault["loc"])
    remedy = f"The keys there are: {', '.join(known) or 'none'}."
    if fault["type"] == "extra_forbidden":
        problem, meant = "is not a known key", closest(names[-1], known)
        remedy = f"Did you mean `{meant}`?" if meant else remedy
    elif fault["type"] == "missing":
        problem = "is missing"
    else:
        problem = re.sub(r"^(Value error,|Input|String|List) ", "", fault["msg"])
        remedy = "Correct it."
    place = f"{where}: `{key}`" if key else where
    raise FieldError(names[0] if names else "", f"{place} {problem}.", remedy)


def deadline_at(deadline: datetime) -> float:
    """Raises SupervisorError if it has passed."""
    if deadline.timestamp() <= datetime.now().timestamp():
        problem = f"The deadline {deadline:%Y-%m-%d %H:%M} has passed."
        raise FieldError("deadline", problem, "Name a later one.")
    return deadline.timestamp()
