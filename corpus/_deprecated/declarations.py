"""What pyproject.toml, setup.cfg and setup.py declare. They are read as data, and never run."""

import ast
import configparser
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from corpus.casefiles.signature import parse
from corpus.errors import CorpusError
from corpus.text import decode
from quarantine.snapshot import Snapshot


@dataclass(frozen=True)
class Declaration:
    """Its values are as the file has them, so any of them may be of the wrong type."""

    name: Any
    version: Any
    requirements: Any
    extras: Mapping[str, Any]
    groups: Mapping[str, Any] = field(default_factory=dict)
    entry_points: Mapping[str, dict[str, str]] = field(default_factory=dict)
    files: Any = ()  # that hold more requirements
    unread: str | None = None  # a sentence on what is missing here


def text_of(base: Snapshot, path: str) -> str:
    if path not in base.files:
        remedy = "Correct the name, or list the file under `include` if git ignores it."
        raise CorpusError(f"The target has no {path} to read dependencies from.", remedy)
    return decode(base.files[path].data, path)


def ini_of(base: Snapshot, path: str) -> configparser.ConfigParser:
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.read_string(text_of(base, path))
    return settings


def _pyproject(base: Snapshot) -> Declaration:
    try:
        data = tomllib.loads(text_of(base, "pyproject.toml"))
    except tomllib.TOMLDecodeError as error:
        raise CorpusError(f"pyproject.toml is not valid TOML: {error}.", "Correct it.") from None
    project, tool = data.get("project", {}), data.get("tool", {})
    poetry, dynamic = tool.get("poetry", {}), tool.get("setuptools", {}).get("dynamic", {})
    groups = {}
    if dev := _from_poetry(poetry.get("dev-dependencies", {})):
        groups["dev"] = dev
    for name, group in poetry.get("group", {}).items():
        groups[name] = _from_poetry(group.get("dependencies", {}))
    scripts = {"console_scripts": project.get("scripts", {})}
    return Declaration(
        name=project.get("name") or poetry.get("name"),
        version=(poetry | project).get("version"),
        requirements=[
            *listed(project.get("dependencies", [])),
            *_from_poetry(poetry.get("dependencies", {})),
        ],
        extras=project.get("optional-dependencies", {}),
        groups=groups | data.get("dependency-groups", {}),
        entry_points=scripts | project.get("entry-points", {}),
        files=dynamic.get("dependencies", {}).get("file", []),
    )


def _setup_cfg(base: Snapshot) -> Declaration:
    settings, extras = ini_of(base, "setup.cfg"), "options.extras_require"
    return Declaration(
        name=settings.get("metadata", "name", fallback=None),
        version=settings.get("metadata", "version", fallback=None),
        requirements=settings.get("options", "install_requires", fallback=""),
        extras=settings[extras] if settings.has_section(extras) else {},
    )


def _setup_py(base: Snapshot) -> Declaration:
    """Only what is written out there, directly or under a name."""
    tree = parse(base, "setup.py")
    names = {ast.unparse(n.targets[0]): n.value for n in tree.body if isinstance(n, ast.Assign)}
    keywords = [
        keyword
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("setup")
        for keyword in node.keywords
    ]
    given: dict[str | None, Any] = {}
    for keyword in keywords:
        value = names.get(ast.unparse(keyword.value), keyword.value)
        with suppress(ValueError):
            given[keyword.arg] = ast.literal_eval(value)
    unread = None
    if "install_requires" in {keyword.arg for keyword in keywords} - given.keys():
        unread = "setup.py computes its install_requires, so they are not read."
    return Declaration(
        name=given.get("name"),
        version=given.get("version"),
        requirements=given.get("install_requires", []),
        extras=given.get("extras_require", {}),
        groups={"test": given["tests_require"]} if given.get("tests_require") else {},
        unread=unread,
    )


READERS: Mapping[str, Callable[[Snapshot], Declaration]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup_cfg,
    "setup.py": _setup_py,
}


def listed(value: Any) -> list[Any]:
    """setuptools takes one text with an item on each line in place of a list."""
    return value.splitlines() if isinstance(value, str) else list(value)


def _from_poetry(table: Mapping[str, Any]) -> list[str]:
    """Poetry's own notation, as pip writes it."""
    lines = []
    for name, rule in table.items():
        if not isinstance(rule, dict):
            rule = {"version": rule if isinstance(rule, str) else "*"}
        if name != "python" and not rule.get("optional"):
            extras = f"[{','.join(rule['extras'])}]" if rule.get("extras") else ""
            version = _specifier(rule["version"]) if "version" in rule else " @ file:elsewhere"
            lines.append(f"{name}{extras}{version}")
    return lines


def _specifier(version: str) -> str:
    """`~` holds the first two numbers, and `^` all up to the first that is not zero."""
    if loose := re.fullmatch(r"([\^~])(\d+(?:\.\d+)*)", version):
        parts = loose[2].split(".")
        leading = next((n for n, part in enumerate(parts, 1) if int(part)), len(parts))
        held = parts[: 2 if loose[1] == "~" else leading]
        return f">={loose[2]},=={'.'.join(held)}.*"
    return f"=={version}" if version[:1].isdigit() else version.removeprefix("*")
