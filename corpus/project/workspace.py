"""The Python projects in one tree."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from corpus.project import layout
from corpus.text import decode
from quarantine.snapshot import Snapshot

_DECLARES = {
    "pyproject.toml": r"\[(project|build-system|dependency-groups|tool\.(poetry|uv|pdm|tox|hatch))",
    "setup.py": r"\bsetup\s*\(",
}
_SAMPLES = re.compile(
    r"(^|/)([._]|(tests?|testing|tests_\w+|docs?|bench\w*)/"
    r"|\w*(example|sample|fixture|template|demo|vendor)\w*/)"
)


def python_projects(base: Snapshot, requirements: Iterable[str]) -> list[str]:
    """The folders of the top one, of those that have tests, and of those that any of these needs.

    So a part of the project is never taken for the index's package of the same name.
    """
    texts, tests = _manifests(base), layout.suite_files(base)
    found = {
        folder
        for folder in texts
        if not (folder and _is_a_sample(folder))
        and (not folder or any(test.startswith(f"{folder}/") for test in tests))
    }
    unread = [
        *(texts[one] for one in found),
        *(decode(base.files[p].data, p) for p in requirements),
    ]
    while unread:
        text = unread.pop()
        needed = {one for one in texts.keys() - found if _is_needed(one, texts[one], text)}
        found |= needed
        unread += [texts[one] for one in needed]
    return sorted(found)


def _manifests(base: Snapshot) -> dict[str, str]:
    """By folder. A test's data may be no text at all."""
    texts = defaultdict[str, str](str)
    for path, (data, _) in base.files.items():
        folder, name = posixpath.split(path)
        if name in _DECLARES:
            text = data.decode(errors="replace") if _is_a_sample(folder) else decode(data, path)
            if re.search(_DECLARES[name], text):
                texts[folder] += text
    return texts


def _is_a_sample(folder: str) -> bool:
    return bool(_SAMPLES.search(f"{folder}/"))


def _is_needed(folder: str, manifest: str, other: str) -> bool:
    """Whether `other` names it as a source or, unless it is a sample, as a requirement."""
    name = re.search(r"""(?m)^\s*name\s*=\s*["']([\w.-]+)""", manifest)
    words = (
        f"{re.escape(folder)}|{re.sub('[-_.]', '[-_.]', name[1])}" if name else re.escape(folder)
    )
    as_source = rf"""(?mi)\b({words})["']?\s*=\s*\{{.*\b(path|workspace)\b"""
    as_requirement = rf"""(?mi)(^|["'/]|-e )({words})/?\s*(["'<>=~!\[;]|$)"""
    as_source += rf"""|\bpath *= *["'](\./)?({words})/?["']"""
    is_required = not _is_a_sample(folder) and re.search(as_requirement, other)
    return bool(is_required or re.search(as_source, other))
