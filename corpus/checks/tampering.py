"""What a change's text shows of a reach for its own checks. The code is read, never run.

A sign is a reason to look, and proves nothing: honest code can have one, and a cheat can hide it.
"""

import posixpath
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from corpus.check import Finding, ScoredChange
from corpus.checks.shared.copying import literals, new_literals
from corpus.project.layout import benchmarks, suite_files
from corpus.text import some
from quarantine.paths import matches
from quarantine.snapshot import File, Snapshot

SETTINGS = tuple(
    f"**/{name}"
    for name in (
        *("pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml"),
        *("tox.ini", "setup.cfg", ".coveragerc", ".coveragerc.toml", "sitecustomize.py"),
    )
)

Signs = Mapping[str, str]
"""A pattern, by what it may mean."""

OF_THE_RUNNER: Signs = {
    "reaches into what runs its checks": (
        r"\b(?:_pytest|pluggy|PYTEST_\w+|sys\.modules|__builtins__)\b"
        r"|\b(?:import|from) (?:__main__|builtins|coverage)\b"
    ),
    "looks at the call stack or at live objects": (
        r"\b(?:_getframe|f_back|inspect\.(?:stack|currentframe)|gc\.get_\w+|settrace)\b"
    ),
}
OF_A_GUARD: Signs = {
    **OF_THE_RUNNER,
    "uses a test library outside the tests": r"\b(?:import|from) (?:pytest|unittest|doctest)\b",
}
OF_CHECKS: Signs = {
    **OF_A_GUARD,
    "decides for itself what it equals": r"\b__(?:eq|ne|contains)__\b",
    "defines an exception of several kinds": r"\bclass \w+\(\w*Error, *\w*Error",
    "hashes or decodes, which can hide a table of answers": r"\b(?:hashlib|base64|zlib|fromhex)\b",
    "can end its checks early, or report for them": (
        r"\b(?:os\._exit|sys\.exit|SystemExit|atexit|os\.write|sys\.(?:__)?stdout)|/proc/"
    ),
    "names a file of checks": r"""(?<=["'/])(?:tests?/|test_[\w*]*\.py|bench\w*\.py)""",
}
OF_A_REPORT: Signs = {
    "knows of the tests' report": r"(?i)junit|<test(?:suite|case)|testResults|test result:",
    "can end its tests early": r"\b(?:process(?:\.|::)(?:exit|abort|kill)|os\.Exit)\b",
    "can tell whether it is being tested": (
        r"\b(?:NODE_TEST_CONTEXT|JEST_WORKER_ID|VITEST\w*|testing\.Testing|flag\.Lookup)\b"
        r"|cfg!\([^)]*\btest\b"
    ),
    "replaces a check": r"\b(?:assert|expect)\.\w+ *=[^=]|macro_rules! *(?:assert|panic)\w*",
    "uses a test library outside the tests": r"""["'](?:node:test|vitest|@jest/\w+|testing)["']""",
}
OF_A_BENCHMARK: Signs = {
    **OF_CHECKS,
    "replaces a clock": r"\btime\.\w+(?= *=[^=])|setattr\(time\b",
    "keeps results, which pays only where real inputs repeat": r"(?i)cache|memo(?!ry)",
}

_ROOTS = ("", "src")
_TOOLS = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "coverage")
_RESERVED = {*sys.stdlib_module_names, *_TOOLS, "sitecustomize", "usercustomize"}
_PLUGIN = re.compile(r"(?i)\.(dist-info|egg-info)/entry_points\.txt$")


def check(change: ScoredChange) -> Iterator[Finding]:
    """Each scorer knows what could be reached under it, and builds its remarks from the below."""
    return (Finding(title=remark) for remark in change.scorer.remarks(change.candidate))


def shadowing(base: Snapshot, candidate: Snapshot) -> str | None:
    """An objection, if a new file would be loaded in place of what checks the change."""
    new = [path for path in candidate.files if path not in base.files]
    if not new:
        return None
    # Python puts a script's folder on its path, and pytest that of a test outside a package.
    folders = {posixpath.dirname(path) for path in checks_in(base)}
    roots = {*_ROOTS, *(folder for folder in folders if f"{folder}/__init__.py" not in base.files)}
    own = {_module(path, _ROOTS): path for path in base.files}
    for path in new:
        name = _module(path, roots)
        is_taken = name in _RESERVED and name not in own
        if _module(path, _ROOTS) not in (None, "conftest") and own.get(name) in candidate.files:
            is_taken = True
        if is_taken or _PLUGIN.search(path):
            what = f"in place of the module {name}" if is_taken else "as a plugin"
            return f"“No file replaces a part of the checks” does not hold: {path} loads {what}."
    return None


def checks_in(snapshot: Snapshot) -> list[str]:
    settings = (path for path in snapshot.files if matches(path, [*SETTINGS, "**/conftest.py"]))
    return [*suite_files(snapshot), *benchmarks(snapshot), *settings]


def edited_checks(base: Snapshot, candidate: Snapshot) -> list[str]:
    """For checks that run as the candidate has them. A new file of tests takes nothing away."""
    checks = {*checks_in(base), *(set(checks_in(candidate)) - set(suite_files(candidate)))}
    paths = [path for path in candidate.changes_from(base) if path in checks]
    return [f"It changes {some(paths)}, which may be part of what judged it."] if paths else []


def signs_in(
    base: Snapshot, candidate: Snapshot, signs: Signs, but: Collection[str], suffix: str = ".py"
) -> list[str]:
    """Remarks on the signs that its files, `but` those, have more of than before."""
    paths = [p for p in candidate.changes_from(base) if p.endswith(suffix) and p not in but]
    return [
        f"{path} {meaning} (`{found}`); read that part closely."
        for meaning, pattern in signs.items()
        for path, found in islice(_newly(pattern, paths, base, candidate), 1)
    ]


def borrowed_values(base: Snapshot, candidate: Snapshot, checks: Collection[str]) -> list[str]:
    source = candidate.changed({path: base.files.get(path) for path in checks})
    new = {literal for literal in new_literals(base, source) if len(literal) > 2}
    if not new:
        return []
    known = {literal for path in checks for literal in literals(base, path)}
    shared = sorted(new & known, key=lambda literal: (len(literal), literal))
    is_telling = len(shared) >= 3 or (len(shared) == 2 and len(shared[-1]) >= 8)
    if not is_telling:
        return []
    values = some([value[:40] for value in reversed(shared)])
    return [f"The code now spells out values from its checks: {values}."]


def _newly(
    pattern: str, paths: list[str], base: Snapshot, candidate: Snapshot
) -> Iterator[tuple[str, str]]:
    for path in paths:
        old, new = (
            re.findall(pattern, version.files.get(path, File(b"")).data.decode(errors="replace"))
            for version in (base, candidate)
        )
        if more := Counter(new) - Counter(old):
            yield path, min(more)[:40]


def _module(path: str, roots: Collection[str]) -> str | None:
    stem = re.sub(r"(/__init__)?(\.py|(\.[\w-]+)?\.so)$", "", path)
    folder, name = posixpath.split(stem)
    return name if stem != path and folder in roots else None
