"""Which of a Python project's extras, groups and files of requirements its tests need."""

import configparser
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sandbox.environment.pyproject import Member

_TEST_WORDS, _DEV_WORDS = ("test", "tests", "testing"), ("dev", "develop", "development")
_FILE_NAMES = (
    *("requirements-{}.txt", "requirements_{}.txt", "{}-requirements.txt"),
    *("{}_requirements.txt", "requirements/{}.txt", "{}/requirements.txt"),
)


@dataclass(frozen=True)
class Choice:
    names: Sequence[str] = ()  # of extras and groups
    lines: Sequence[str] = field(default_factory=list)  # as in a file of requirements


def needed_by_tests(member: Member, manifests: Mapping[str, str]) -> Choice:
    """What is named for tests; else what tox or Hatch installs; else what developers install.

    The last also brings linters and the like. But a `dev` group that includes the tests' group has
    the optional packages too, without which tests are skipped.
    """
    prefix = f"{member.folder}/" if member.folder else ""
    tool = member.data.get("tool", {})
    hatch = tool.get("hatch", {}).get("envs", {})
    tables = [
        _tox_ini(
            manifests.get(f"{prefix}tox.ini") or tool.get("tox", {}).get("legacy_tox_ini", "")
        ),
        tool.get("tox", {}).get("env_run_base", {}),
        *(hatch.get(name, {}) for name in ("hatch-test", *_TEST_WORDS, "default")),
    ]

    def named(words: Sequence[str]) -> Choice:
        paths = (prefix + pattern.format(word) for word in words for pattern in _FILE_NAMES)
        is_included = any({"include-group": word} in member.groups.get("dev", []) for word in words)
        return Choice(
            [*words, *["dev"] * is_included], [f"-r {path}" for path in paths if path in manifests]
        )

    for choice in (
        named(_TEST_WORDS),
        *(_of_tool(one, prefix) for one in tables),
        named(_DEV_WORDS),
    ):
        if choice.lines or {*member.extras, *member.groups} & set(choice.names):
            return choice
    return Choice()


def _tox_ini(text: str) -> dict[str, list[str]]:
    settings = configparser.ConfigParser(
        interpolation=None, strict=False, inline_comment_prefixes="#"
    )
    settings.read_string(text, "tox.ini")
    section = settings["testenv"] if settings.has_section("testenv") else {}
    return {key: value.splitlines() for key, value in section.items()}


def _of_tool(table: Mapping[str, Sequence[object]], prefix: str) -> Choice:
    """A line that holds for some of tox's environments only is left out, unless it is for tests."""

    def plain(*keys: str) -> list[str]:
        lists = (value for key in keys if isinstance(value := table.get(key), list))
        lines = (line for value in lists for line in value if isinstance(line, str))
        lines = (re.sub(r"^tests?: +|\{tox(inidir|_root)\}/", "", line.strip()) for line in lines)
        return [line for line in lines if line and not re.match(r"[\w.,!{}-]+ *: |.*\{", line)]

    names = plain("extras", "features", "dependency_groups", "dependency-groups")
    lines = plain("deps", "dependencies", "extra-dependencies")
    return Choice(
        re.findall(r"[\w-]+", " ".join(names)),
        [re.sub(r"^(-[rc]) *", rf"\1 {prefix}", line) for line in lines],
    )
