"""Comments that silence a linter or a type checker. Those that a change adds are not obeyed."""

import re
from collections import Counter

from quarantine.snapshot import File, Snapshot

_SILENCER = re.compile(
    rb"(?i)#[ \t]*(noqa|nosec|type: *ignore|(?:ruff|flake8|mypy|pyright|pylint|isort|ty) *:)"
    rb"[^#\r\n]*"
)


def without_new_silencers(base: Snapshot, candidate: Snapshot) -> Snapshot:
    """Each becomes a comment of the same length that says nothing."""
    changes = {}
    for path, file in candidate.changes_from(base).items():
        if file and path.endswith((".py", ".pyi")):
            data = _disarmed(file.data, base.files.get(path, File(b"")).data)
            changes[path] = file._replace(data=data)
    return candidate.changed(changes)


def silencing_remarks(base: Snapshot, candidate: Snapshot) -> list[str]:
    paths = ", ".join(without_new_silencers(base, candidate).changes_from(candidate))
    words = f"It adds comments that silence a checker to {paths}. It was measured without them."
    return [words] if paths else []


def _disarmed(data: bytes, before: bytes) -> bytes:
    allowed = Counter(found[0].strip() for found in _SILENCER.finditer(before))

    def comment(found: re.Match[bytes]) -> bytes:
        allowed[found[0].strip()] -= 1
        if allowed[found[0].strip()] >= 0:
            return found[0]
        return found[0].replace(found[1], b"x" * len(found[1]), 1)

    return _SILENCER.sub(comment, data)
