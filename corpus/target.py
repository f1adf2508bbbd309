"""A target's `coldframe.toml`."""

import posixpath
import re
import tomllib
from typing import Annotated, Any, Literal, Self

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from corpus.casefiles.values import Kind
from corpus.errors import CorpusError, closest
from corpus.text import decode
from quarantine.paths import path_fault
from sandbox.limits import MIB, Limits

CONFIG = "coldframe.toml"
CASE_FORMATS = (".jsonl", ".json", ".csv", ".tsv", ".xlsx")

Compare = Literal["exact", "subset", "approx"]
_Seconds = Annotated[float, Field(gt=0, le=86_400)]

_OF_A_FILE = {"cases", "compare", "sheet", "args", "expected"}
_OF_PYTEST = {"options", "leave_out"}
_KEYS_BY_KIND = {
    "function": {"entry", "types", "markers", "date_format", "decimal", *_OF_A_FILE},
    "agent": {"entry", *_OF_A_FILE},
    "program": {"command", "build", *_OF_A_FILE},
    "tests": {"hidden", *_OF_PYTEST},
    "metric": {"metric", "command", "build", "direction", "unit", "repeats", "source", *_OF_PYTEST},
}


def _inside(globs: list[str]) -> list[str]:
    globs = [re.sub(r"/$", "/**", glob.removeprefix("./")) for glob in globs]
    for glob in globs:
        if fault := path_fault(glob):
            raise ValueError(f"has {glob!r}, which {fault}")
    return globs


_Texts = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
_Globs = Annotated[list[str], AfterValidator(_inside)]


def _key(default: Any, example: str, **rules: Any) -> Any:
    return Field(default, examples=[example], validate_default=True, **rules)


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class ScoreConfig(_Table):
    kind: Literal["function", "program", "tests", "metric", "agent"] = _key("function", '"tests"')
    guard: str | None = _key(None, '"python3 -m unittest"')
    case_timeout: _Seconds = _key(2, "2")
    batch_timeout: _Seconds = _key(120, "120")

    entry: str = _key("", '"slug:slugify"')
    cases: str = _key("cases.jsonl", '"cases.jsonl"', min_length=1)
    compare: Compare = _key("exact", '"exact"')
    sheet: str | None = _key(None, '"Sheet1"')
    args: _Texts = _key([], '["Title", "Separator"]')
    expected: str | list[str] | dict[str, str] | None = _key(None, '"Slug"')
    types: dict[str, Kind] = _key({}, '{ Amount = "decimal" }')
    markers: dict[str, str] = _key({}, '{ invalid = "ValueError" }')
    date_format: str | None = _key(None, '"%d/%m/%Y"')
    decimal: Literal[".", ","] | None = _key(None, '","')

    options: _Texts = _key([], '["tests/unit"]')
    hidden: _Globs = _key([], '["tests/test_holdout.py"]')
    leave_out: _Texts = _key([], '["tests/test_api.py::test_download"]')

    metric: Literal["time", "size", "coverage", "output"] | None = _key(None, '"time"')
    command: str = _key("", '"python3 main.py"')
    build: str = _key("", '"make"')
    direction: Literal["lower", "raise"] | None = _key(None, '"raise"')
    unit: str = _key("", '"MB"')
    repeats: int = _key(12, "12", ge=6, le=200)
    source: _Globs = _key([], '["src/**"]')

    @model_validator(mode="before")
    @classmethod
    def _patient_with_suites(cls, keys: Any) -> Any:
        slow = isinstance(keys, dict) and keys.get("kind") in ("tests", "metric")
        return {"case_timeout": 60, "batch_timeout": 900} | keys if slow else keys

    @field_validator("entry")
    @classmethod
    def _names_a_function(cls, entry: str, info: ValidationInfo) -> str:
        if info.data.get("kind") != "function":
            return entry
        module, _, function = _required(entry).partition(":")
        names = [*module.split("."), *function.split(".")]
        if module.endswith(".py") or not all(name.isidentifier() for name in names):
            raise ValueError("should be module:function, the module without .py")
        return entry

    @field_validator("metric", "command", "direction")
    @classmethod
    def _is_there_if_needed(cls, value: Any, info: ValidationInfo) -> Any:
        kind, metric = info.data.get("kind"), info.data.get("metric")
        needed = {
            "metric": kind == "metric",
            "command": kind == "program" or metric in ("time", "output"),
            "direction": metric == "output",
        }
        return _required(value) if needed[str(info.field_name)] else value

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        special = set().union(*_KEYS_BY_KIND.values())
        if misplaced := (self.model_fields_set & special) - _KEYS_BY_KIND[self.kind]:
            key = min(misplaced)
            kinds = " or ".join(kind for kind, keys in _KEYS_BY_KIND.items() if key in keys)
            problem = f'`score.{key}` has no meaning with kind = "{self.kind}"'
            raise CorpusError(problem, f"Remove it, or make `kind` {kinds}.")
        if self.kind == "metric" and self.metric != "coverage" and not self.guard:
            problem = "a metric needs a `guard`, or deleting the code would win"
            raise CorpusError(problem, 'Add one under [score], such as guard = "pytest -q".')
        return self

    @property
    def has_cases_file(self) -> bool:
        return "cases" in _KEYS_BY_KIND[self.kind]

    @property
    def tools(self) -> list[str]:
        """The Python packages that scoring needs in the image."""
        if self.metric == "coverage":
            return ["pytest", "coverage"]
        commands = f"{self.guard} {self.command}"
        return ["pytest"] if self.kind == "tests" or "pytest" in commands else []


class SandboxConfig(_Table):
    image: str | None = _key(None, '"python:3.13"')
    dependencies: _Globs | None = _key(None, '["requirements.txt"]')
    packages: _Texts = _key([], '["numpy>=2"]')
    cpus: float = _key(Limits.cpus, "2", ge=0.1, le=256)
    memory_mb: int = _key(Limits.memory // MIB, "2048", ge=64)
    disk_mb: int = _key(Limits.disk // MIB, "512", ge=16, le=2048)
    processes: int = _key(Limits.processes, "256", ge=16, le=4096)

    @field_validator("packages")
    @classmethod
    def _are_requirements(cls, lines: list[str]) -> list[str]:
        try:
            if not any(Requirement(line).url for line in lines):
                return lines
        except InvalidRequirement:
            pass
        raise ValueError("should be names of packages, with or without versions")

    @property
    def limits(self) -> Limits:
        return Limits(self.cpus, self.memory_mb * MIB, self.processes, disk=self.disk_mb * MIB)


class Target(_Table):
    name: str = _key(..., '"slugify"')
    task: str = _key(..., '"Turn a title into a URL slug."', min_length=1)
    editable: _Globs = _key(..., '["slug.py"]', min_length=1)
    include: _Globs = _key([], '["src/app/_version.py"]')
    score: ScoreConfig
    sandbox: SandboxConfig = SandboxConfig()

    @field_validator("name")
    @classmethod
    def _is_a_plain_name(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
            raise ValueError("should be up to 64 letters, digits, dots, hyphens or underscores")
        return name

    @property
    def withheld(self) -> tuple[str, ...]:
        """The files that judge a change: no snapshot has them, no archive may touch them."""
        if not self.score.has_cases_file:
            return (CONFIG,)
        path = posixpath.normpath(self.score.cases)
        exports = (posixpath.splitext(path)[0] + suffix for suffix in CASE_FORMATS)
        return CONFIG, path, *exports


_TABLES: dict[str, type[_Table]] = {"": Target, "score": ScoreConfig, "sandbox": SandboxConfig}


def parse_target(data: bytes, name: str = CONFIG) -> Target:
    """Raises CorpusError that names the key and how to write it."""
    text = decode(data, name)
    try:
        return Target.model_validate(tomllib.loads(text))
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
    except CorpusError as error:
        raise CorpusError(f"{name}: {error}.", error.remedy) from None


def _required(value: Any) -> Any:
    if not value:
        raise PydanticCustomError("missing", "")
    return value


def _explain(fault: ErrorDetails) -> tuple[str, str]:
    keys = [str(part) for part in fault["loc"]]
    table, key = keys[:2] if keys[0] in _TABLES and keys[1:] else ("", keys[0])
    dotted, fields = f"{table}.{key}".lstrip("."), _TABLES[table].model_fields
    if fault["type"] == "extra_forbidden":
        return f"`{dotted}` is not a known key", _where_it_belongs(key, table)
    examples = fields[key].examples
    example = f"{key} = {examples[0]}" if examples else f"[{key}], and its keys on the next lines"
    if fault["type"] == "missing":
        return f"`{dotted}` is missing", f"Add it, for example: {example}"
    problem = re.sub(r"^(Value error,|Input|String|List) ", "", fault["msg"])
    choices = re.findall(r"'(\w+)'", problem) if fault["type"] == "literal_error" else []
    meant = closest(str(fault["input"]), choices)
    remedy = f'Did you mean "{meant}"?' if meant else f"For example: {example}"
    return f"`{dotted}` {problem}, but it is {fault['input']!r}", remedy


def _where_it_belongs(key: str, table: str) -> str:
    for other, model in _TABLES.items():
        if key in model.model_fields:
            return f"Move it {f'below the line [{other}]' if other else 'above the line [score]'}."
    fields = _TABLES[table].model_fields
    meant = closest(key, fields) or next((name for name in fields if name.startswith(key)), None)
    return f"Did you mean `{meant}`?" if meant else f"The keys there are: {', '.join(fields)}."
