"""A target's `coldframe.toml`."""

import posixpath
import re
import tomllib
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from corpus.errors import CorpusError, closest
from corpus.text import decode
from quarantine.paths import path_fault

CONFIG = "coldframe.toml"

Compare = Literal["exact", "subset", "approx"]
_Seconds = Annotated[float, Field(gt=0, le=86_400)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class ScoreConfig(_Table):
    kind: Literal["function", "agent"] = Field(default="function", examples=['"function"'])
    entry: str = Field(default="", validate_default=True, examples=['"slug:slugify"'])
    cases: str = Field(default="cases.jsonl", min_length=1, examples=['"cases.jsonl"'])
    compare: Compare = Field(default="exact", examples=['"exact"'])
    guard: str | None = Field(default=None, examples=['"python3 -m unittest"'])
    case_timeout: _Seconds = Field(default=2, examples=["2"])
    batch_timeout: _Seconds = Field(default=120, examples=["120"])

    @field_validator("entry")
    @classmethod
    def _names_a_function(cls, entry: str, info: ValidationInfo) -> str:
        if info.data.get("kind") != "function":
            return entry
        if not entry:
            raise PydanticCustomError("missing", "")
        module, _, function = entry.partition(":")
        names = [*module.split("."), *function.split(".")]
        if module.endswith(".py") or not all(name.isidentifier() for name in names):
            raise ValueError("should be module:function, the module without .py")
        return entry


class Target(_Table):
    name: str = Field(examples=['"slugify"'])
    task: str = Field(min_length=1, examples=['"Turn a title into a URL slug."'])
    editable: list[str] = Field(min_length=1, examples=['["slug.py"]'])
    score: ScoreConfig

    @field_validator("name")
    @classmethod
    def _is_a_plain_name(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
            raise ValueError("should be up to 64 letters, digits, dots, hyphens or underscores")
        return name

    @field_validator("editable")
    @classmethod
    def _stay_inside(cls, globs: list[str]) -> list[str]:
        globs = [re.sub(r"/$", "/**", glob.removeprefix("./")) for glob in globs]
        for glob in globs:
            if fault := path_fault(glob):
                raise ValueError(f"has {glob!r}, which {fault}")
        return globs

    @property
    def withheld(self) -> tuple[str, ...]:
        """The files that judge a change: no snapshot has them, no archive may touch them."""
        return CONFIG, posixpath.normpath(self.score.cases)


def parse_target(data: bytes, name: str = CONFIG) -> Target:
    """Raises CorpusError that names the key and how to write it."""
    try:
        return Target.model_validate(tomllib.loads(decode(data, name)))
    except tomllib.TOMLDecodeError as error:
        raise CorpusError(
            f"{name} is not valid TOML: {error}.",
            'Correct that line. Text goes in straight quotes, as in name = "slugify".',
        ) from error
    except ValidationError as error:
        # A mistyped key is also a missing one, and the typo is the cause.
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        problem, remedy = _explain(first)
        raise CorpusError(f"{name}: {problem}.", remedy) from error


def _explain(fault: ErrorDetails) -> tuple[str, str]:
    keys = [part for part in fault["loc"] if isinstance(part, str)]
    key, dotted = keys[-1], ".".join(keys)
    fields, others = Target.model_fields, ScoreConfig.model_fields
    if len(keys) > 1:
        fields, others = others, fields
    if fault["type"] == "extra_forbidden":
        if key in others:
            remedy = f"Move it {'above' if len(keys) > 1 else 'below'} the line [score]."
        elif meant := closest(key, fields):
            remedy = f"Did you mean `{meant}`?"
        else:
            remedy = f"The keys there are: {', '.join(fields)}."
        return f"`{dotted}` is not a known key", remedy
    examples = fields[key].examples
    example = f"{key} = {examples[0]}" if examples else '[score], then entry = "slug:slugify"'
    if fault["type"] == "missing":
        return f"`{dotted}` is missing", f"Add it, for example: {example}"
    problem = re.sub(r"^(Value error,|Input|String|List) ", "", fault["msg"])
    return f"`{dotted}` {problem}, but it is {fault['input']!r}", f"For example: {example}"
