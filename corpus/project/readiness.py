"""Failures that come from the environment, each with the line that mends it."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from corpus.errors import CorpusError
from corpus.scorer import Batch, Observation, SurveyWarning
from corpus.scorers.shared.suite import UNCOLLECTED
from corpus.target import CONFIG
from corpus.text import count, decode
from quarantine.paths import path_fault
from quarantine.snapshot import File, Snapshot
from sandbox.environment.host import Failed
from sandbox.environment.shapes import Pyproject, read_toml

_MANIFEST = "pyproject.toml"
_PROGRAM = (
    r"(?s)subprocess\.py.*No such file or directory: '([\w.+-]+)'"
    r"|\bsh: (?:\d+: )?([\w.+-]+): not found"
    r'|exec: "([\w.+-]+)": executable file not found|spawn(?:Sync)? ([\w.+-]+) ENOENT'
)
_ANY_LACK = (
    f"Give the sandbox what that error names, in {CONFIG}: `packages`, `toolchain` or `env` under "
    "[sandbox], or `options` or `command` under [score]."
)
_PROGRAMS = {"git": "git", "make": "make", "node": "nodejs", "go": "go-nocgo", "cargo": "rust"}
_PLUGINS = {
    r"fixture 'mocker' not found": "pytest-mock",
    r"fixture 'benchmark' not found": "pytest-benchmark",
    r"async def functions are not natively supported": "pytest-asyncio",
}


@dataclass(frozen=True)
class Lack:
    what: str  # "the module yaml"
    key: str  # of coldframe.toml
    value: str
    is_sure: bool = field(default=False, compare=False)  # so `init` may add it unasked

    @property
    def line(self) -> str:
        if self.key == "env":
            return f'`env = {{ {self.value} = "..." }}` under [sandbox]'
        place = "above [score]" if self.key == "include" else "under [sandbox]"
        return f"`{self.key} = {json.dumps([self.value])}` {place}"


def lacks_in(text: str, folder: Path, base: Snapshot) -> Iterator[Lack]:
    """What an error says is missing."""
    for name in re.findall(
        r"No module named '?(\w+)'?(?:\s|$)|No package metadata was found for (\S+)", text
    ):
        if not _is_its_own(module := "".join(name), base):
            package = _declared_as(module, base)
            yield Lack(f"the module {module}", "packages", package or module, bool(package))
    for sign, plugin in _PLUGINS.items():
        if re.search(sign, text):
            yield Lack(f"the plugin {plugin}", "packages", plugin, is_sure=True)
    for program in map("".join, re.findall(_PROGRAM, text)):
        package = _PROGRAMS.get(program, program)
        yield Lack(f"the program {program}", "toolchain", package, program in _PROGRAMS)
    if re.search(r"settings are not configured|AppRegistryNotReady", text):
        yield Lack("Django's settings", "env", "DJANGO_SETTINGS_MODULE")
    for name in re.findall(r"(?s)environ\[.*KeyError: '([A-Z][A-Z\d_]+)'", text):
        yield Lack(f"the variable {name}", "env", name)
    for name in re.findall(r"Cannot find (?:module|package) '([@\w][^']*)'", text):
        yield Lack(f"the package {name}", "package.json", name)
    if re.search(r"(?i)no such file|ENOENT|not found|does not exist|Cannot find", text):
        for path in dict.fromkeys(re.findall(r"""(?:/work/|["'])([\w.][\w./-]*\w)""", text)):
            if not path_fault(path) and path not in base.files and _is_a_file(folder / path):
                yield Lack(
                    f"the file {path} (git ignores it, or it looks like a secret)", "include", path
                )


def skipped_for(reasons: str, base: Snapshot) -> Iterator[Lack]:
    """The packages of the project's own extras that tests are skipped for."""
    manifest = base.files.get(_MANIFEST, File(b"")).data
    try:
        project = read_toml(decode(manifest, _MANIFEST), _MANIFEST, Pyproject).get("project", {})
    except (CorpusError, Failed):  # whatever needs the file says so: the image's build, or pytest
        return
    extras = project.get("optional-dependencies", {})
    words = set(re.findall(r"[\w-]+", reasons.lower())) - {project.get("name", "").lower()}
    for line in (line for lines in extras.values() for line in lines):
        name = re.split(r"[^\w.-]", line)[0]
        if name.lower() in words and name != "pytest" and not {";", "@"} & set(line):
            yield Lack(f"the optional package {name}", "packages", name, is_sure=True)


def environment_faults(
    failures: Iterable[Observation], folder: Path, base: Snapshot
) -> Iterator[SurveyWarning]:
    tests: dict[Lack, list[str]] = {}
    for failure in failures:
        if lack := next(lacks_in(f"{failure.outcome}\n{failure.details}", folder, base), None):
            tests.setdefault(lack, []).append(failure.case.id)
    for lack, names in tests.items():
        text = f"The sandbox lacks {lack.what}, so {count(len(names), 'test')} cannot run."
        remedy = f"{remedy_for(lack)} Or list those tests under `leave_out`."
        yield SurveyWarning(text=text, cases=names, remedy=remedy)


def uncollected(suite: Batch) -> Iterator[SurveyWarning]:
    """A suite of which nothing loads is not one whose tests fail."""
    if found := [one for one in suite.failures if one.outcome.startswith(UNCOLLECTED)]:
        is_all = len(found) == suite.total
        yield SurveyWarning(
            text=f"{'The test suite' if is_all else 'Some files of tests'} cannot be collected.",
            cases=[f"{one.case.id}{one.outcome.removeprefix(UNCOLLECTED)}" for one in found],
            remedy=f"{_ANY_LACK} If the fault is in the source, a cycle can mend it." * is_all,
        )


def cannot_run(why: str, folder: Path, base: Snapshot) -> tuple[str, str]:
    """The problem and its remedy, where not even one test gave a result."""
    lack = next(lacks_in(why, folder, base), None)
    remedy = remedy_for(lack) if lack else _ANY_LACK
    if re.search("did not finish within|at the time limit", why):
        remedy = f"Allow more time under [score] in {CONFIG}, as in `batch_timeout = 1800`."
    elif cap := re.search("at the (memory|disk) limit", why):
        remedy = f"Allow more under [sandbox] in {CONFIG}, as in `{cap[1]}_mb = 2048`."
    elif faulty := re.search(r"ERROR: /work/(\S+\.(?:toml|ini|cfg)):", why):
        remedy = f"Correct that place in {faulty[1]}."
    return f"Not ready: {why.rstrip('.')}.", f"{remedy} Then run `coldframe init` again."


def remedy_for(lack: Lack) -> str:
    if lack.key == "package.json":
        return f"Run `npm install --save-dev {lack.value}`."
    guess = ", with the name of the package that has it" * (lack.key in ("packages", "toolchain"))
    return f"Add {lack.line} in {CONFIG}{guess}."


def _is_a_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and path.name != CONFIG


def _is_its_own(module: str, base: Snapshot) -> bool:
    places = tuple(f"{root}{module}{end}" for root in ("", "src/") for end in (".py", "/"))
    return any(path.startswith(places) for path in base.files)


def _declared_as(module: str, base: Snapshot) -> str | None:
    """The package that the project lists for it, anywhere: pyyaml for yaml.

    One is never installed for the module's name alone, since a stranger may have taken that.
    """
    if module in ("pip", "setuptools"):
        return module
    lists = r"^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|noxfile\.py)$|requirements.*\.(txt|in)$"
    texts = (file.data for path, file in base.files.items() if re.search(lists, path))
    texts = (re.sub(rb"\b(keywords|packages|modules) *= *\[[^\]]*\]", b"", text) for text in texts)
    name = rf"(?:py|python-|django-?)?{re.sub('_', '[-_]?', module)}"
    line = rf"""(?im)(?:^\s*["']?|[\[,(]\s*["'])({name})\s*(?:[<>=~!]=|[<>\[;"']|$)""".encode()
    return next((found[1].decode() for text in texts if (found := re.search(line, text))), None)
