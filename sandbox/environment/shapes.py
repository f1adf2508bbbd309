"""The parts of a pyproject.toml and of a lock file that Coldframe reads, and their types."""

import tomllib
from typing import Any

from pydantic import BaseModel, ValidationError

from sandbox.environment.host import Failed

_Table = dict[str, Any]
_Lists = dict[str, list[Any]]
_WORDS = {"dict": "a table", "model": "a table", "list": "a list", "string": "text"}


class _Shape(BaseModel, alias_generator=lambda name: name.replace("_", "-")):
    pass


class _Project(_Shape):
    name: str = ""
    version: str = ""
    dynamic: list[str] = []
    dependencies: list[str] = []
    optional_dependencies: dict[str, list[str]] = {}
    scripts: dict[str, str] = {}
    entry_points: dict[str, dict[str, str]] = {}


class _BuildSystem(_Shape):
    requires: list[str] = []
    build_backend: str = ""


class _Pdm(_Shape):
    dev_dependencies: _Lists = {}


class _Tox(BaseModel):
    legacy_tox_ini: str = ""
    env_run_base: _Table = {}


class _Hatch(_Shape):
    envs: dict[str, _Table] = {}


class _Tools(_Shape):
    uv: _Table = {}
    poetry: _Table = {}
    pdm: _Pdm = _Pdm()
    tox: _Tox = _Tox()
    hatch: _Hatch = _Hatch()


class Pyproject(_Shape):
    project: _Project = _Project()
    build_system: _BuildSystem = _BuildSystem()
    dependency_groups: _Lists = {}
    tool: _Tools = _Tools()


class _Locked(_Shape):
    name: str
    version: str = ""
    source: _Table = {}


class Lock(_Shape):
    package: list[_Locked] = []
    packages: list[_Locked] = []


def read_toml(text: str, path: str, shape: type[BaseModel]) -> dict[str, Any]:
    """Raises Failed, which names the file and the place."""
    try:
        shape.model_validate(data := tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise Failed(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        wanted = _WORDS.get(fault["type"].partition("_")[0])
        problem = f"should be {wanted}" if wanted else "is missing"
        raise Failed(f"In {path}, `{'.'.join(map(str, fault['loc']))}` {problem}.") from None
    return data
