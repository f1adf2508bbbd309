"""Where a Python project keeps its source, its tests and its benchmarks, by the usual names."""

import re

from quarantine.paths import is_changelog, matches
from quarantine.snapshot import Snapshot

_TEST = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$")
_OF_TESTS = re.compile(r"(^|/)(tests?/|conftest\.py$)|^testing/")
_HOLDS_TESTS = re.compile(
    rb"(?m)^\s*(async )?def test|^test\w* =|^class Test|\b(pytest|unittest)\b"
)
_BENCHMARK = re.compile(r"(^|/)(bench[^/]*|[^/]*_bench(mark)?s?)\.py$|^bench[^/]*/[^/]*\.py$")
_ACTS = re.compile(rb"(?m)^(def test_|if __name__|for |while |with |(\w+ = )?[\w.]+\()")
_TOOLING = re.compile(
    r"^(\.|(docs?|examples?|scripts?|tools|build|dist|bench[^/]*)/|(setup|noxfile|tasks|conf|manage|run_?tests)\.py$)"
)


def suite_files(snapshot: Snapshot) -> list[str]:
    """Among the source, a name alone is not enough: pkg/ab_test.py may hold no test."""
    return [
        path
        for path, file in snapshot.files.items()
        if _TEST.search(path) and (_OF_TESTS.search(path) or _HOLDS_TESTS.search(file.data))
    ]


def test_code(snapshot: Snapshot) -> list[str]:
    """The Python files of the tests, with their helpers."""
    helpers = (p for p in snapshot.files if p.endswith(".py") and _OF_TESTS.search(p))
    return list(dict.fromkeys([*suite_files(snapshot), *helpers]))


def program_files(snapshot: Snapshot) -> list[str]:
    """All the Python that is neither a test nor a benchmark."""
    checks = {*test_code(snapshot), *benchmarks(snapshot)}
    return [path for path in snapshot.files if path.endswith(".py") and path not in checks]


def benchmarks(snapshot: Snapshot) -> list[str]:
    found = (path for path in snapshot.files if _BENCHMARK.search(path))
    return [path for path in found if not _TEST.search(path) and not path.endswith("__init__.py")]


def runnable_benchmarks(snapshot: Snapshot) -> list[str]:
    """Those that do something when they are run, and that no other one imports as its helper."""
    texts = {path: snapshot.files[path].data for path in benchmarks(snapshot)}
    imported = set(
        re.findall(rb"(?m)^\s*(?:from|import) +[\w.]*?(\w+)(?: |\r?$)", b"\n".join(texts.values()))
    )
    stems = {path: path.rpartition("/")[2].removesuffix(".py").encode() for path in texts}
    return [p for p, text in texts.items() if _ACTS.search(text) and stems[p] not in imported]


def source_files(snapshot: Snapshot) -> list[str]:
    paths = [path for path in program_files(snapshot) if not _TOOLING.search(path)]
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


def test_globs(snapshot: Snapshot) -> list[str]:
    """Where tests may be written."""
    tests = suite_files(snapshot)
    found = (re.match(r"(.*/)?tests?/", path) for path in tests)
    elsewhere = ["**/test_*.py"] if tests else ["tests/**"]
    return list({f"{one[0]}**": 0 for one in found if one}) or elsewhere


def changelogs(snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.files if is_changelog(path)]


def module_of(path: str) -> str:
    stem = path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__")
    return stem.replace("/", ".")
