"""Which of a project's files declare its environment. uv, npm, Go and Cargo read them."""

import posixpath
import re
from collections.abc import Iterable

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from corpus.errors import CorpusError
from corpus.languages import language_for, languages_in
from corpus.languages.language import Language
from corpus.languages.rust import Rust
from corpus.project.workspace import python_projects
from corpus.target import Target
from corpus.text import decode
from quarantine.paths import matches
from quarantine.snapshot import Snapshot
from sandbox.packages import COMPILED, LOCKS, Packages

_OF_A_PROJECT = ("pyproject.toml", "setup.py", "setup.cfg")
_BESIDE_IT = (
    *("tox.ini", "*requirements*.txt", "*constraints*.txt", "requirements/*.txt"),
    *("test*/requirements.txt", "dev/requirements.txt"),
)
_FROM_GIT = r"setuptools.scm|use_scm_version|hatch-vcs|dynamic-versioning|\bpbr\b|flit.scm|\"scm\""
NAMES_DJANGO_SETTINGS = r"(?m)^DJANGO_SETTINGS_MODULE *=|--ds[= ]"
# Projects often configure a plugin of pytest, and install it by hand or in their CI.
_PLUGINS = {
    "pytest-cov": r"addopts[^=]*=(?:(?!\n\w+ *=)[\s\S])*?--cov\b",
    "pytest-xdist": r"addopts[^=]*=(?:(?!\n\w+ *=)[\s\S])*?(--numprocesses|-n[ =\", ]*(auto|\d))",
    "pytest-timeout": r"addopts[^=]*=(?:(?!\n\w+ *=)[\s\S])*?--timeout\b",
    "pytest-asyncio": r"(?m)^asyncio_mode *=",
    "pytest-django": NAMES_DJANGO_SETTINGS,
}


def packages_for(target: Target, base: Snapshot, version: str = "") -> Packages:
    """`version` is that of git's newest tag. Raises CorpusError."""
    score, config = target.score, target.sandbox
    is_suite = score.traits.cases == "suite" and score.command
    main = language_for(score.command, base) if is_suite else Language()
    languages = [main, *languages_in(f"{score.command}\n{score.build}\n{score.guard}")]
    has_python = not main.manifest or config.dependencies is not None or score.tools
    python = _of_python(target, base, version) if has_python else Packages()
    compiled = _compiled_sources(python, base)
    languages += [Rust()] * any(path.endswith(".rs") for path in compiled)
    named = {_name(spec) for spec in config.toolchain}
    needed = [
        *(spec for one in languages for spec in one.toolchain(base)),
        *["gcc", "gxx"] * bool(compiled),
    ]
    toolchain = {*config.toolchain, *(spec for spec in needed if _name(spec) not in named)}
    return python.model_copy(
        update={
            "requirements": tuple(sorted({*python.requirements, *config.packages})),
            "manifests": python.manifests | _texts(base, _manifests_of(languages, base)),
            "toolchain": tuple(sorted(toolchain)),
        }
    )


def pytest_settings(base: Snapshot) -> str:
    paths = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml")
    return "\n".join(_texts(base, (path for path in paths if path in base.files)).values())


def _of_python(target: Target, base: Snapshot, version: str) -> Packages:
    score, named = target.score, target.sandbox.dependencies
    if absent := [path for path in named or () if path not in base.files]:
        remedy = "Correct the name, or list the file under `include` if git ignores it."
        raise CorpusError(f"The target has no {absent[0]} to read dependencies from.", remedy)
    if named is None:
        folders = python_projects(base, [path for path in base.files if matches(path, _BESIDE_IT)])
        files = [path for path in ["requirements.txt"] if path in base.files]
    else:
        projects = [path for path in named if posixpath.basename(path) in _OF_A_PROJECT]
        folders = sorted(set(map(posixpath.dirname, projects)))
        files = [path for path in named if path not in projects]
    runs_tests = bool(score.tools or score.guard or score.traits.cases == "suite")
    own = [posixpath.join(folder, name) for folder in folders for name in _OF_A_PROJECT]
    beside = [
        posixpath.join(f, glob) for f in {"", *folders} for glob in _BESIDE_IT if named is None
    ]
    globs = [*own, *beside, *(LOCKS if folders else ())]
    manifests = _texts(base, (p for p in base.files if p in files or matches(p, globs)))
    settings = pytest_settings(base) if score.tools and named is None else ""
    groups = target.sandbox.groups
    is_from_git = any(re.search(_FROM_GIT, manifests.get(path, "")) for path in own)
    return Packages(
        requirements=tuple(name for name, sign in _PLUGINS.items() if re.search(sign, settings)),
        manifests=manifests,
        folders=tuple(folders),
        files=tuple(files),
        groups=None if groups is None and runs_tests and manifests else tuple(groups or ()),
        version=version if is_from_git else "",
        python=_python(base, [manifests[path] for path in own if path in manifests]),
    )


def _python(base: Snapshot, manifests: list[str]) -> str:
    if ".python-version" in base.files:
        text = decode(base.files[".python-version"].data, ".python-version")
        if series := re.search(r"(?m)^(?:cpython[-@]?)?(3\.\d+)", text):
            return f"=={series[1]}.*"
    keys = r"""(?m)^\s*(?:requires-python|python_requires|python)\s*=\s*["']?([<>=!~^][^"'\n]*)"""
    found = (match[1] for text in manifests if (match := re.search(keys, text)))
    specifiers = (
        re.sub(r"~(\d+\.\d+)$", r"==\1.*", one.strip().replace("^", ">=")) for one in found
    )
    try:
        return str(SpecifierSet(",".join(specifiers)))
    except InvalidSpecifier:  # Poetry's alternatives; the build has the last word
        return ""


def _compiled_sources(python: Packages, base: Snapshot) -> list[str]:
    """Of the projects that have a build."""
    built = [
        posixpath.join(folder, "")
        for folder in python.folders
        if "[build-system]" in python.manifests.get(posixpath.join(folder, "pyproject.toml"), "")
        or posixpath.join(folder, "setup.py") in python.manifests
    ]
    paths = (path for path in base.files if re.search(COMPILED, path) and not path.endswith(".h"))
    return [
        p
        for p in paths
        if p.startswith(tuple(built)) and not re.search(r"^(tests?|docs?|examples?|bench\w*)/", p)
    ]


def _manifests_of(languages: Iterable[Language], base: Snapshot) -> list[str]:
    globs = [glob for one in languages if one.manifest in base.files for glob in one.manifests]
    return [
        p for p in base.files if matches(p, globs) and not re.search("(^|/)(vendor|fixtures)/", p)
    ]


def _texts(base: Snapshot, paths: Iterable[str]) -> dict[str, str]:
    return {p: decode(base.files[p].data, p).replace("\r\n", "\n") for p in sorted(paths)}


def _name(spec: str) -> str:
    return re.split(r"[^\w.]", spec)[0]
