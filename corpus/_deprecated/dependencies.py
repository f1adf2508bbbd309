"""The packages that a target needs, gathered from all the files that its project lists them in."""

import configparser
import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from corpus._deprecated.declarations import READERS, Declaration, ini_of, listed, text_of
from corpus.errors import CorpusError
from corpus.target import Target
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
    reader = _Reader(base, target.sandbox.dependencies)
    try:
        reader.read_main()
        if target.score.tools or target.score.guard:
            reader.read_for_tests()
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


class _List(NamedTuple):
    """Requirements, or {"include-group": name}, and the file that they stand in."""

    path: str
    items: Any


@dataclass
class _Reader:
    base: Snapshot
    named: list[str] | None  # the files to read; None to find them
    reading: str = ""
    project: Project | None = None
    requirements: set[str] = field(default_factory=set)
    constraints: set[str] = field(default_factory=set)
    left_out: list[str] = field(default_factory=list)
    extras: dict[str, _List] = field(default_factory=dict)
    groups: dict[str, _List] = field(default_factory=dict)
    seen: set[tuple[str, str]] = field(default_factory=set)  # so that a circle of references ends

    def read_main(self) -> None:
        paths = self._existing([*READERS, "requirements.txt"]) if self.named is None else self.named
        found = {path: self._declaration(path) for path in READERS if path in paths}
        for path, declaration in found.items():
            self.reading = path
            self._add(_List(path, declaration.requirements))
            for file in listed(declaration.files):
                self._file(file, self.requirements)
        for path in paths:
            if path not in READERS:
                self._file(path, self.requirements)

    def read_for_tests(self) -> None:
        """A dev group also brings linters and the like, so it is the last resort."""
        if not (self._read_named_like(_TEST_WORDS) or self._read_tox()):
            self._read_named_like(_DEV_WORDS)

    def plugins(self) -> list[str]:
        files = self._existing(["pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini"])
        text = "\n".join(text_of(self.base, path) for path in files)
        return [name for name, sign in _PLUGINS.items() if re.search(sign, text)]

    def _declaration(self, path: str) -> Declaration:
        self.reading = path
        found = READERS[path](self.base)
        self.project = self.project or _project(found, self.base)
        self.extras |= {name: _List(path, items) for name, items in found.extras.items()}
        self.groups |= {name: _List(path, items) for name, items in found.groups.items()}
        if found.unread:
            self.left_out.append(found.unread)
        return found

    def _read_named_like(self, words: Sequence[str]) -> bool:
        """Whether there is a group, an extra or a file of such a name."""
        patterns = _FILE_NAMES if self.named is None else ()
        files = self._existing(pattern.format(word) for word in words for pattern in patterns)
        groups = [word for word in words if word in self.groups]
        extras = [word for word in words if word in self.extras and self.extras[word].items]
        self._groups(groups)
        self._extras(extras)
        for path in files:
            self._file(path, self.requirements)
        return bool(groups or extras or files)

    def _read_tox(self) -> bool:
        if self.named is not None or "tox.ini" not in self.base.files:
            return False
        self.reading = "tox.ini"
        settings = ini_of(self.base, "tox.ini")
        deps = settings.get("testenv", "deps", fallback="").replace("{toxinidir}/", "")
        plain = [line for line in deps.splitlines() if not re.match(r"[\w,!{}-]+ *: |.*\{", line)]
        extras = re.findall(r"(?m)^[\w-]+$", settings.get("testenv", "extras", fallback=""))
        self._lines(plain, "tox.ini", self.requirements)
        self._extras(extras)
        return any(plain) or bool(extras)

    def _file(self, path: str, into: set[str]) -> None:
        if self._is_new("file", path):
            self._lines(text_of(self.base, path).replace("\\\n", " ").splitlines(), path, into)

    def _lines(self, lines: Iterable[str], path: str, into: set[str]) -> None:
        """As pip reads a requirements file."""
        for raw in lines:
            line = re.sub(r"(^|\s)#.*|\s--hash[= ].*", "", raw).strip()
            if other := re.fullmatch(r"(-r|--requirement|-c|--constraint)[= ]*(.+)", line):
                inner = posixpath.normpath(posixpath.join(posixpath.dirname(path), other[2]))
                self._file(inner, into if other[1] in ("-r", "--requirement") else self.constraints)
            elif own := re.fullmatch(r"(?:-e *|--editable[= ]*)?(?:file:)?\./?(?:\[(.*)\])?", line):
                self._extras(re.findall(r"[\w-]+", own[1] or ""))
            elif line:
                self._requirement(line, path, into)

    def _extras(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self.extras and self._is_new("extra", name):
                self._add(self.extras[name])

    def _groups(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self.groups and self._is_new("group", name):
                self._add(self.groups[name])

    def _add(self, found: _List) -> None:
        outer, self.reading = self.reading, found.path
        for item in listed(found.items):
            if isinstance(item, dict):
                self._groups([str(item.get("include-group"))])
            elif text := re.sub(r"(^|\s)#.*", "", item).strip():
                self._requirement(text, found.path, self.requirements)
        self.reading = outer

    def _requirement(self, text: str, path: str, into: set[str]) -> None:
        try:
            wanted = Requirement(text)
        except InvalidRequirement:
            wanted = None
        if wanted and self._is_the_project(wanted.name):
            self._extras(sorted(wanted.extras))
        elif wanted and not wanted.url:
            into.add(str(wanted))
        else:
            shown = re.sub(r"//[^/\s]*@", "//", text)[:80]  # an address may hold a password
            self.left_out.append(
                f"{path}: `{shown}` is left out. Only packages from pip's own configured index "
                "are installed."
            )

    def _is_new(self, kind: str, name: str) -> bool:
        is_new = (kind, name) not in self.seen
        self.seen.add((kind, name))
        return is_new

    def _is_the_project(self, name: str) -> bool:
        own = self.project and canonicalize_name(self.project.name)
        return own == canonicalize_name(name)

    def _existing(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if path in self.base.files]


def _project(found: Declaration, base: Snapshot) -> Project | None:
    if not re.fullmatch(r"[\w.-]+", found.name or ""):
        return None
    version = found.version or ""
    if not re.fullmatch(r"\d[\w.+!-]*", version):  # it is computed; an sdist has the result
        facts = text_of(base, "PKG-INFO") if "PKG-INFO" in base.files else ""
        stated = re.search(r"(?m)^Version: (\S+)", facts)
        version = stated[1] if stated else "0"
    return Project(name=found.name, version=version, entry_points=dict(found.entry_points))
