"""The packages that a project declares. Its files are read as data; setup.py is never run."""

import ast
import configparser
import posixpath
import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from corpus.errors import CorpusError
from corpus.signature import parse
from corpus.target import Target
from corpus.text import decode
from quarantine.snapshot import Snapshot
from sandbox.packages import Packages, Project

_TEST_WORDS, _DEV_WORDS = ("test", "tests", "testing"), ("dev", "develop", "development")
_FILE_NAMES = (
    *("requirements-{}.txt", "requirements_{}.txt", "{}-requirements.txt"),
    *("{}_requirements.txt", "requirements/{}.txt", "{}/requirements.txt"),
)
# Projects often configure a plugin of pytest, and install it by hand or in their CI.
_PLUGINS = {
    "pytest-cov": r"addopts[^=]*=(?:(?!\n\w+ *=)[\s\S])*?--cov\b",
    "pytest-xdist": r"addopts[^=]*=(?:(?!\n\w+ *=)[\s\S])*?(--numprocesses|-n[ =\", ]*(auto|\d))",
    "pytest-timeout": r"addopts[^=]*=(?:(?!\n\w+ *=)[\s\S])*?--timeout\b",
    "pytest-asyncio": r"(?m)^asyncio_mode *=",
}


@dataclass
class Declared:
    packages: Packages
    left_out: list[str]  # in sentences


def declared_packages(target: Target, base: Snapshot) -> Declared:
    """Raises CorpusError that names the file."""
    reader = _Reader(base)
    try:
        reader.read(target)
        if target.score.tools and target.sandbox.dependencies is None:
            reader.requirements.update(reader.plugins())
    except (AttributeError, TypeError, configparser.Error) as error:
        raise CorpusError(
            f"The dependencies in {reader.reading} are not written as expected ({error}).",
            "Correct the file, or list them as `packages` under [sandbox], with dependencies = [].",
        ) from error
    packages = Packages(
        requirements=tuple(sorted({*reader.requirements, *target.sandbox.packages})),
        constraints=tuple(sorted(reader.constraints)),
        project=reader.project,
    )
    return Declared(packages, reader.left_out)


@dataclass
class _Reader:
    base: Snapshot
    reading: str = ""
    project: Project | None = None
    requirements: set[str] = field(default_factory=set)
    constraints: set[str] = field(default_factory=set)
    left_out: list[str] = field(default_factory=list)
    extras: dict[str, list[Any]] = field(default_factory=dict)
    groups: dict[str, list[Any]] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)

    def read(self, target: Target) -> None:
        named = target.sandbox.dependencies
        manifests = {
            "pyproject.toml": self._pyproject,
            "setup.cfg": self._cfg,
            "setup.py": self._setup,
        }
        main: list[Any] = []
        for path, manifest in manifests.items():
            if path in (self.base.files if named is None else named):
                self.reading = path
                main += manifest()
        self._add(main)
        for path in self._existing(["requirements.txt"]) if named is None else named:
            if path not in manifests:
                self._file(path, self.requirements)
        if target.score.tools or target.score.guard:
            # A dev group also brings linters and the like, so it is the last resort.
            _ = (
                self._group(_TEST_WORDS, named)
                or self._tox(named)
                or self._group(_DEV_WORDS, named)
            )

    def plugins(self) -> list[str]:
        files = self._existing(["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"])
        text = "\n".join(map(self._text, files))
        return [name for name, sign in _PLUGINS.items() if re.search(sign, text)]

    def _group(self, words: Iterable[str], named: list[str] | None) -> bool:
        found = [{"include-group": word} for word in words if word in self.groups]
        lines = [line for word in words for line in self.extras.get(word, [])]
        patterns = () if named is not None else _FILE_NAMES
        files = self._existing(pattern.format(word) for word in words for pattern in patterns)
        self._add([*found, *lines])
        for path in files:
            self._file(path, self.requirements)
        return bool(found or lines or files)

    def _tox(self, named: list[str] | None) -> bool:
        if named is not None or "tox.ini" not in self.base.files:
            return False
        self.reading, settings = "tox.ini", self._ini("tox.ini")
        lines = (
            settings.get("testenv", "deps", fallback="").replace("{toxinidir}/", "").splitlines()
        )
        plain = [line for line in lines if not re.match(r"[\w,!{}-]+ *: |.*\{", line)]
        extras = re.findall(r"(?m)^[\w-]+$", settings.get("testenv", "extras", fallback=""))
        self._lines([*plain, *(f".[{extra}]" for extra in extras)], "tox.ini", self.requirements)
        return any(plain) or bool(extras)

    def _pyproject(self) -> list[Any]:
        try:
            data = tomllib.loads(self._text("pyproject.toml"))
        except tomllib.TOMLDecodeError as error:
            raise CorpusError(
                f"pyproject.toml is not valid TOML: {error}.", "Correct it."
            ) from None
        project, tool = data.get("project", {}), data.get("tool", {})
        poetry = tool.get("poetry", {})
        points = {"console_scripts": project.get("scripts", {})} | project.get("entry-points", {})
        self._name(
            project.get("name") or poetry.get("name"), (poetry | project).get("version"), points
        )
        self.extras |= project.get("optional-dependencies", {})
        self.groups |= {"dev": dev} if (dev := _poetry(poetry.get("dev-dependencies", {}))) else {}
        self.groups |= {
            k: _poetry(v.get("dependencies", {})) for k, v in poetry.get("group", {}).items()
        }
        self.groups |= data.get("dependency-groups", {})
        dynamic = (
            tool.get("setuptools", {}).get("dynamic", {}).get("dependencies", {}).get("file", [])
        )
        for path in [dynamic] if isinstance(dynamic, str) else dynamic:
            self._file(path, self.requirements)
        return [*project.get("dependencies", []), *_poetry(poetry.get("dependencies", {}))]

    def _cfg(self) -> list[Any]:
        settings = self._ini("setup.cfg")
        name, version = (settings.get("metadata", k, fallback=None) for k in ("name", "version"))
        self._name(name, version, {})
        if settings.has_section("options.extras_require"):
            self.extras |= {
                k: v.splitlines() for k, v in settings["options.extras_require"].items()
            }
        return settings.get("options", "install_requires", fallback="").splitlines()

    def _setup(self) -> list[Any]:
        """Only what is written out there, directly or under a name."""
        tree, given = parse(self.base, "setup.py"), dict[str | None, Any]()
        names = {ast.unparse(n.targets[0]): n.value for n in tree.body if isinstance(n, ast.Assign)}
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        for keyword in (
            k for c in calls if ast.unparse(c.func).endswith("setup") for k in c.keywords
        ):
            with suppress(ValueError):
                given[keyword.arg] = ast.literal_eval(
                    names.get(ast.unparse(keyword.value), keyword.value)
                )
            if keyword.arg == "install_requires" and keyword.arg not in given:
                self.left_out.append(
                    "setup.py computes its install_requires, so they are not read."
                )
        self._name(given.get("name"), given.get("version"), {})
        self.extras |= given.get("extras_require", {})
        self.groups |= {"test": given["tests_require"]} if given.get("tests_require") else {}
        return list(given.get("install_requires", []))

    def _name(self, name: Any, version: Any, points: Mapping[str, dict[str, str]]) -> None:
        if self.project or not re.fullmatch(r"[\w.-]+", name or ""):
            return
        if not re.fullmatch(
            r"\d[\w.+!-]*", version or ""
        ):  # it is computed; an sdist has the result
            facts = self._text("PKG-INFO") if "PKG-INFO" in self.base.files else ""
            version = next(iter(re.findall(r"(?m)^Version: (\S+)", facts)), "0")
        self.project = Project(name=name, version=version, entry_points=dict(points))

    def _file(self, path: str, into: set[str]) -> None:
        if path not in self.seen:
            self.seen.add(path)
            self._lines(self._text(path).replace("\\\n", " ").splitlines(), path, into)

    def _lines(self, lines: Iterable[str], path: str, into: set[str]) -> None:
        for raw in lines:
            line = re.sub(r"(^|\s)#.*|\s--hash[= ].*", "", raw).strip()
            if other := re.fullmatch(r"(-r|--requirement|-c|--constraint)[= ]*(.+)", line):
                inner = posixpath.normpath(posixpath.join(posixpath.dirname(path), other[2]))
                self._file(inner, into if other[1].lstrip("-")[0] == "r" else self.constraints)
            elif own := re.fullmatch(r"(?:-e *|--editable[= ]*)?(?:file:)?\./?(?:\[(.*)\])?", line):
                self._extras(re.findall(r"[\w-]+", own[1] or ""))
            else:
                self.reading = path
                self._add([line], into)

    def _extras(self, names: Iterable[str]) -> None:
        for name in names:
            if f"extra {name}" not in self.seen:
                self.seen.add(f"extra {name}")
                self._add(self.extras.get(name, []))

    def _add(self, lines: Iterable[Any], into: set[str] | None = None) -> None:
        for line in lines:
            if isinstance(line, dict):
                if f"group {(name := line.get('include-group'))}" not in self.seen:
                    self.seen.add(f"group {name}")
                    self._add(self.groups.get(str(name), []))
            elif text := line.partition(" #")[0].strip():
                self._requirement(text, self.requirements if into is None else into)

    def _requirement(self, text: str, into: set[str]) -> None:
        with suppress(InvalidRequirement):
            wanted = Requirement(text)
            if self.project and canonicalize_name(wanted.name) == canonicalize_name(
                self.project.name
            ):
                return self._extras(sorted(wanted.extras))
            if not wanted.url:
                return into.add(str(wanted))
        shown = re.sub(r"//[^/\s]*@", "//", text)[:80]  # an address may hold a password
        return self.left_out.append(
            f"{self.reading}: `{shown}` is left out. Only packages from pip's own configured "
            "index are installed."
        )

    def _existing(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path in self.base.files]

    def _text(self, path: str) -> str:
        if path not in self.base.files:
            remedy = "Correct the name, or list the file under `include` if git ignores it."
            raise CorpusError(f"The target has no {path} to read dependencies from.", remedy)
        return decode(self.base.files[path].data, path)

    def _ini(self, path: str) -> configparser.ConfigParser:
        settings = configparser.ConfigParser(interpolation=None, strict=False)
        settings.read_string(self._text(path))
        return settings


def _poetry(table: Mapping[str, Any]) -> list[str]:
    """Poetry's own notation, as pip writes it."""
    lines = []
    for name, rule in table.items():
        rule = (
            rule if isinstance(rule, dict) else {"version": rule if isinstance(rule, str) else "*"}
        )
        if name == "python" or rule.get("optional"):
            continue
        version = rule.get("version", " @ file:elsewhere").removeprefix("*")
        if loose := re.fullmatch(r"([\^~])(\d+(?:\.\d+)*)", version):
            parts = loose[2].split(".")
            kept = 2 if loose[1] == "~" or parts[0] == "0" else 1
            version = f">={loose[2]},=={'.'.join(parts[:kept])}.*"
        extras = f"[{','.join(rule['extras'])}]" if rule.get("extras") else ""
        lines.append(f"{name}{extras}{'==' * version[:1].isdigit()}{version}")
    return lines
