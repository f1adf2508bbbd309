"""Where a Python project keeps its source, its tests and its benchmarks, by the usual names."""

import re

from quarantine.paths import matches
from quarantine.snapshot import Snapshot

_TEST = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$")
_OF_TESTS = re.compile(r"(^|/)(tests?/|conftest\.py$)|^testing/")
_BENCHMARK = re.compile(r"(^|/)(bench[^/]*|[^/]*_bench(mark)?s?)\.py$|^bench[^/]*/[^/]*\.py$")
_TOOLING = re.compile(
    r"^(\.|(docs?|examples?|scripts?|tools|build|dist|bench[^/]*)/|(setup|noxfile|tasks|conf)\.py$)"
)


def suite_files(snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.files if _TEST.search(path)]


def benchmarks(snapshot: Snapshot) -> list[str]:
    found = (path for path in snapshot.files if _BENCHMARK.search(path))
    return [path for path in found if not _TEST.search(path) and not path.endswith("__init__.py")]


def source_files(snapshot: Snapshot) -> list[str]:
    others = (_TEST, _OF_TESTS, _BENCHMARK, _TOOLING)
    paths = [
        p for p in snapshot.files if p.endswith(".py") and not any(o.search(p) for o in others)
    ]
    return [path for path in paths if path.startswith("src/")] or paths


def source_globs(snapshot: Snapshot) -> list[str]:
    """Whole folders where they hold no tests, so that the agent can add and delete modules."""
    globs, tests = [], suite_files(snapshot)
    for path in source_files(snapshot):
        folders = [path[: found.end()] for found in re.finditer("/", path)]
        choices = [*(f"{folder}**" for folder in folders), *(f"{f}*.py" for f in folders[-1:])]
        clean = (glob for glob in choices if not any(matches(test, [glob]) for test in tests))
        globs.append(next(clean, path))
    return list(dict.fromkeys(globs))


def module_of(path: str) -> str:
    stem = path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
    return stem.replace("/", ".")
