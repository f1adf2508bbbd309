"""What was skipped, left out or never compiled, so that a verdict says no more than was run."""

import re
from collections.abc import Iterator

from corpus.check import Finding, ScoredChange
from corpus.text import count, some
from corpus.verdict import Verdict
from sandbox.environment.start import built_again

_COMPILED = re.compile(r"\.(c|cc|cpp|cxx|h|hpp|pyx|pxd|rs|go|java|f|f90|cu|zig)$")
_OF_PYTHON = re.compile(r"(python3?|pytest)\b")
_LEFT_OUT = re.compile(r"""--(?:deselect|ignore)[= ]([^\s'"]+)""")
_SKIPPED = re.compile(r"\b(\d+) skipped\b|\bskipped=(\d+)")


def check(change: ScoredChange) -> Iterator[Finding]:
    if change.verdict == Verdict.BROKEN:
        return
    guard = change.scorer.config.guard or ""
    if change.guard.fails_on_base:
        title = "The guard fails, but by now it fails on today's source too, so it shows nothing."
        yield Finding(title=title, code=change.guard.output, verdict="mixed")
    if paths := _never_compiled(change):
        yield Finding(limit=f"{some(paths)} {'were' if paths[1:] else 'was'} never compiled.")
    tests = {**change.scorer.not_run(), "left out of the guard": _LEFT_OUT.findall(guard)}
    for why, names in tests.items():
        if names:
            yield Finding(title=f"Not counted, as {why}: {some(names, 2)}.")
    if skipped := sum(int(a or b) for a, b in _SKIPPED.findall(change.guard.output)):
        yield Finding(title=f"The guard skipped {count(skipped, 'test')}.")


def _never_compiled(change: ScoredChange) -> list[str]:
    """Where Python is all that ran. Any other command may well have built them."""
    config = change.scorer.config
    commands = filter(None, [config.build, config.command, config.guard])
    if not all(_OF_PYTHON.match(one) and "setup.py" not in one for one in commands):
        return []
    paths = [file.path for file in change.files if _COMPILED.search(file.path)]
    built = built_again(change.scorer.sandbox, paths) if paths else []
    return [path for path in paths if path not in built]
