"""A target's `coldframe.toml`."""

import posixpath
import re
import tomllib
from collections.abc import Set
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from packaging.requirements import InvalidRequirement, Requirement
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    SerializeAsAny,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError, PydanticKnownError

from corpus.casefiles.values import Kind
from corpus.errors import CorpusError, closest
from corpus.text import decode, to_toml
from quarantine.paths import path_fault
from sandbox.limits import MIB, Limits

if TYPE_CHECKING:
    from corpus.scorer import Scorer, Traits

CONFIG = "coldframe.toml"
CASE_FORMATS = (".jsonl", ".json", ".csv", ".tsv", ".xlsx")

DEFAULT_KIND = "function"

FILE_KEYS = frozenset({"cases", "compare", "sheet", "args", "expected"})
PYTEST_KEYS = frozenset({"options", "leave_out"})
_COMMON_KEYS = {"kind", "guard", "case_timeout", "batch_timeout"}

Compare = Literal["exact", "subset", "approx"]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


def _inside(globs: list[str]) -> list[str]:
    globs = [re.sub(r"/$", "/**", glob.removeprefix("./")) for glob in globs]
    for glob in globs:
        if fault := path_fault(glob):
            raise ValueError(f"has {glob!r}, which {fault}")
    return globs


_Texts = Annotated[list[str], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]
_Globs = Annotated[list[str], AfterValidator(_inside)]


def config_key(default: Any, example: str, **rules: Any) -> Any:
    """`example` is a value in TOML, which an error about the key shows."""
    return Field(default, examples=[example], validate_default=True, **rules)


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    @classmethod
    def accepted(cls) -> list[str]:
        """Its keys."""
        return list(cls.model_fields)


class ScoreConfig(_Table):
    """The table [score]. Making one gives the `Config` of its scorer, which is a subclass.

    That subclass has the scorer's defaults and rules, and may declare keys of its own. Of the keys
    declared here, it accepts the first four and those that it `takes`.
    """

    takes: ClassVar[Set[str]] = FILE_KEYS

    kind: str = config_key(DEFAULT_KIND, '"tests"')
    guard: str | None = config_key(None, '"python3 -m unittest"')
    case_timeout: Seconds = config_key(2, "2")
    batch_timeout: Seconds = config_key(120, "120")

    entry: str = config_key("", '"slug:slugify"')
    cases: str = config_key("cases.jsonl", '"cases.jsonl"', min_length=1)
    compare: Compare = config_key("exact", '"exact"')
    sheet: str | None = config_key(None, '"Sheet1"')
    args: _Texts = config_key([], '["Title", "Separator"]')
    expected: str | list[str] | dict[str, str] | None = config_key(None, '"Slug"')
    types: dict[str, Kind] = config_key({}, '{ Amount = "decimal" }')
    markers: dict[str, str] = config_key({}, '{ invalid = "ValueError" }')
    date_format: str | None = config_key(None, '"%d/%m/%Y"')
    decimal: Literal[".", ","] | None = config_key(None, '","')

    options: _Texts = config_key([], '["tests/unit"]')
    hidden: _Globs = config_key([], '["tests/test_holdout.py"]')
    leave_out: _Texts = config_key([], '["tests/test_api.py::test_download"]')

    metric: Literal["time", "size", "coverage", "lint", "output"] | None = config_key(
        None, '"time"'
    )
    command: str = config_key("", '"python3 main.py"')
    report: str = config_key("", '"report.xml"', pattern=r"^[^\n]*$")
    build: str = config_key("", '"make"')
    hidden_command: str = config_key("", '"python3 evaluate.py data/test.csv"')
    direction: Literal["lower", "raise"] | None = config_key(None, '"raise"')
    unit: str = config_key("", '"MB"')
    repeats: int = config_key(12, "12", ge=6, le=200)
    source: _Globs = config_key([], '["src/**"]')

    def __new__(cls, /, **keys: Any) -> Any:
        return super().__new__(_config_class(keys) if cls is ScoreConfig else cls)

    @field_validator("kind", mode="before")
    @classmethod
    def _is_known(cls, kind: Any) -> Any:
        *kinds, last = dict.fromkeys(one.kind for one in _scorers())
        if kind not in (*kinds, last):
            expected = f"{', '.join(map(repr, kinds))} or {last!r}"
            raise PydanticKnownError("literal_error", {"expected": expected})
        return kind

    @classmethod
    def accepted(cls) -> list[str]:
        others = ScoreConfig.model_fields.keys() - _COMMON_KEYS - set(cls.takes)
        return [key for key in cls.model_fields if key not in others]

    @model_validator(mode="after")
    def _takes_its_keys(self) -> Self:
        if misplaced := self.model_fields_set - set(self.accepted()):
            problem = f'`score.{min(misplaced)}` has no meaning with kind = "{self.kind}"'
            raise CorpusError(problem, str(_kinds_that_accept(min(misplaced))))
        if self.traits.needs_guard and not self.guard:
            problem = f"a {self.kind} needs a `guard`, or deleting the code would win"
            raise CorpusError(problem, 'Add one under [score], such as guard = "pytest -q".')
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _as_its_scorers(cls, keys: Any, validate: ModelWrapValidatorHandler[Any]) -> Any:
        own = _config_class(keys) if cls is ScoreConfig else cls
        return validate(keys) if own is cls else own.model_validate(keys)

    @property
    def scorer(self) -> type["Scorer"]:
        return next(one for one in _scorers() if one.serves(vars(self)))

    @property
    def traits(self) -> "Traits":
        return self.scorer.traits

    @property
    def has_cases_file(self) -> bool:
        return self.traits.cases == "file"

    @property
    def tools(self) -> list[str]:
        """The Python packages that scoring needs in the image."""
        return ["pytest"] if "pytest" in f"{self.guard} {self.command}" else []


def _scorers() -> list[type["Scorer"]]:
    from corpus.scorers import all_scorers  # which import this module

    return all_scorers()


def _config_class(keys: Any) -> type[ScoreConfig]:
    fitting = (one.Config for one in _scorers() if isinstance(keys, dict) and one.serves(keys))
    return next(fitting, ScoreConfig)


def _kinds_that_accept(key: str) -> str | None:
    kinds = {one.kind: None for one in _scorers() if key in one.Config.accepted()}
    return f"Remove it, or make `kind` {' or '.join(kinds)}." if kinds else None


class SandboxConfig(_Table):
    image: str | None = config_key(None, '"python:3.13"')
    dependencies: _Globs | None = config_key(None, '["requirements.txt"]')
    packages: _Texts = config_key([], '["numpy>=2"]')
    groups: _Texts | None = config_key(None, '["test", "postgres"]')
    toolchain: _Texts = config_key([], '["python=3.12", "git"]')
    env: dict[str, str] = config_key({}, '{ TZ = "UTC" }')
    cpus: float = config_key(Limits.cpus, "2", ge=0.1, le=256)
    memory_mb: int = config_key(Limits.memory // MIB, "2048", ge=64)
    disk_mb: int = config_key(Limits.disk // MIB, "512", ge=16, le=2048)
    processes: int = config_key(Limits.processes, "256", ge=16, le=4096)

    @field_validator("packages")
    @classmethod
    def _are_requirements(cls, lines: list[str]) -> list[str]:
        try:
            if not any(Requirement(line).url for line in lines):
                return lines
        except InvalidRequirement:
            pass
        raise ValueError("should be names of packages, with or without versions")

    @field_validator("toolchain")
    @classmethod
    def _are_of_conda_forge(cls, specs: list[str]) -> list[str]:
        if all(re.fullmatch(r"\w[\w.+-]*( ?[<>=!~][\w.*<>=!,|]*)?", spec) for spec in specs):
            return specs
        raise ValueError("should be names of conda-forge's packages, with or without versions")

    @field_validator("env")
    @classmethod
    def _are_literal(cls, env: dict[str, str]) -> dict[str, str]:
        for name, value in env.items():
            if not re.fullmatch(r"[A-Za-z_]\w*", name) or "\0" in value:
                raise ValueError("should have plain names of variables, and text")
            if re.search(r"^\$[A-Z_]+$|\$\{\w+\}|\$(PYTHON)?PATH\b", value):
                raise ValueError("takes literal values only, and nothing from this machine")
        return env

    @property
    def limits(self) -> Limits:
        return Limits(self.cpus, self.memory_mb * MIB, self.processes, disk=self.disk_mb * MIB)


class Target(_Table):
    name: str = config_key(..., '"slugify"')
    task: str = config_key(..., '"Turn a title into a URL slug."', min_length=1)
    editable: _Globs = config_key(..., '["slug.py"]', min_length=1)
    include: _Globs = config_key([], '["src/app/_version.py"]')
    score: SerializeAsAny[ScoreConfig]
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


_Tables = dict[str, type[_Table]]


def parse_target(data: bytes, name: str = CONFIG) -> Target:
    """Raises CorpusError that names the key and how to write it."""
    text = decode(data, name)
    try:
        return Target.model_validate(keys := tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise CorpusError(
            f"{name} is not valid TOML: {error}.",
            'Correct that line. Text goes in straight quotes, as in name = "slugify".',
        ) from error
    except ValidationError as error:
        # A mistyped kind makes its keys unknown, and a mistyped key is also a missing one.
        first = min(
            error.errors(),
            key=lambda one: (one["loc"] != ("score", "kind"), one["type"] != "extra_forbidden"),
        )
        score = _config_class(keys.get("score"))
        problem, remedy = _explain(first, {"": Target, "score": score, "sandbox": SandboxConfig})
        raise CorpusError(f"{name}: {problem}.", remedy) from error
    except CorpusError as error:
        raise CorpusError(f"{name}: {error}.", error.remedy) from None


def without_hidden(config: bytes) -> bytes:
    """A coldframe.toml that names no hidden file or command, not even in a comment."""
    keys = tomllib.loads(decode(config, CONFIG))
    keys.pop("include", None)
    for key in ("hidden", "hidden_command"):
        keys["score"].pop(key, None)
    return "".join(f"{key} = {to_toml(value)}\n" for key, value in keys.items()).encode()


def required(value: Any) -> Any:
    """For a validator of a key that may not be left out or empty."""
    if not value:
        raise PydanticCustomError("missing", "")
    return value


def _explain(fault: ErrorDetails, tables: _Tables) -> tuple[str, str]:
    keys = [str(part) for part in fault["loc"]]
    table, key = keys[:2] if keys[0] in tables and keys[1:] else ("", keys[0])
    dotted, fields = f"{table}.{key}".lstrip("."), tables[table].model_fields
    if fault["type"] == "extra_forbidden":
        return f"`{dotted}` is not a known key", _where_it_belongs(key, table, tables)
    examples = fields[key].examples
    example = f"{key} = {examples[0]}" if examples else f"[{key}], and its keys on the next lines"
    if fault["type"] == "missing":
        return f"`{dotted}` is missing", f"Add it, for example: {example}"
    problem = re.sub(r"^(Value error,|Input|String|List) ", "", fault["msg"])
    choices = re.findall(r"'(\w+)'", problem) if fault["type"] == "literal_error" else []
    meant = closest(str(fault["input"]), choices)
    remedy = f'Did you mean "{meant}"?' if meant else f"For example: {example}"
    return f"`{dotted}` {problem}, but it is {fault['input']!r}", remedy


def _where_it_belongs(key: str, table: str, tables: _Tables) -> str:
    for other, model in tables.items():
        if key in model.model_fields:
            return f"Move it {f'below the line [{other}]' if other else 'above the line [score]'}."
    if table == "score" and (remedy := _kinds_that_accept(key)):
        return remedy
    fields = tables[table].model_fields
    meant = closest(key, fields) or next((name for name in fields if name.startswith(key)), None)
    known = tables[table].accepted()
    return f"Did you mean `{meant}`?" if meant else f"The keys there are: {', '.join(known)}."
