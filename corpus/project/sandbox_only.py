"""Which failing tests fail because of the sandbox.

Coldframe never runs a project's code on the host to find out. It goes by the error, and by what
pytest remembers of the person's own last run.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from corpus.scorer import Observation
from quarantine.snapshot import Snapshot

_NETWORK, _WRITING = "it needs the network", "it writes outside the project"
_SIGNS = {
    _NETWORK: "Network is unreachable|in name resolution|Name or service not known|gaierror",
    _WRITING: "Read-only file system",
    "it needs rights that the sandbox lacks": "Operation not permitted|Permission denied",
    "it needs a package that the image lacks": "ModuleNotFoundError|PackageNotFoundError",
    "it needs a file or program that the sandbox lacks": "FileNotFoundError|command not found",
    "it needs a server": "Connection refused",
}
_BEYOND_DOUBT = (_NETWORK, _WRITING)


@dataclass(frozen=True)
class Suspect:
    test: str
    why: str
    is_certain: bool  # no change to the source should be asked to fix it


def suspects(failures: Iterable[Observation], folder: Path, base: Snapshot) -> list[Suspect]:
    passed, failed = _last_run(folder, base)
    found = []
    for failure in failures:
        name, text = failure.case.id, f"{failure.outcome}\n{failure.details}"
        sign = next((why for why, pattern in _SIGNS.items() if re.search(pattern, text)), None)
        if sign and name not in failed:
            found.append(Suspect(name, sign, sign in _BEYOND_DOUBT or name in passed))
        elif name in passed:  # or that run stopped early: pytest's cache does not tell
            found.append(Suspect(name, "it did not fail in your own last run", False))
    return found


def _last_run(folder: Path, base: Snapshot) -> tuple[set[str], set[str]]:
    """The tests that passed and those that failed; none if a file has changed since."""
    cache = folder / ".pytest_cache/v/cache"
    try:
        ran = (cache / "nodeids").stat().st_mtime
        if any(
            (folder / path).stat().st_ctime > ran for path in base.files if path.endswith(".py")
        ):
            return set(), set()
        failures = cache / "lastfailed"
        failed = set(json.loads(failures.read_bytes())) if failures.exists() else set()
        return set(json.loads((cache / "nodeids").read_bytes())) - failed, failed
    except (OSError, ValueError, TypeError):
        return set(), set()
