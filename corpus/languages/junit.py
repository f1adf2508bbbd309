"""Read a JUnit XML report. Its writers agree on little, so a test's file is looked for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped]

from corpus.languages.language import Results, Unreadable
from corpus.scorers.shared.suite import Outcome
from quarantine.snapshot import Snapshot


def read_junit(report: bytes, snapshot: Snapshot) -> Results:
    try:
        root = fromstring(report.lstrip())
    except (ParseError, ValueError, LookupError) as error:
        raise Unreadable(f"is cut off, or is no XML ({error})") from None
    if root.tag not in ("testsuites", "testsuite"):
        raise Unreadable(f"is no JUnit report: it begins with <{root.tag[:40]}>")
    return list(_results(root, [], "", _Files(snapshot)))


class _Files:
    def __init__(self, snapshot: Snapshot) -> None:
        self._paths, self._by_stem = snapshot.files, defaultdict(list)
        for path in snapshot.files:
            parts = posixpath.splitext(path)[0].split("/")
            for start in range(len(parts)):
                self._by_stem[".".join(parts[start:])].append(path)

    def split(self, name: str) -> tuple[str, list[str]]:
        """The file that a path or a dotted name stands for, if it is just one, and the rest."""
        if (path := posixpath.normpath(name.removeprefix("/work/"))) in self._paths:
            return path, []
        parts = name.split(".")
        for end in range(len(parts), 0, -1):
            if len(found := self._by_stem.get(".".join(parts[:end]), [])) == 1:
                return found[0], parts[end:]
        return "", [name]


def _results(
    suite: Element, titles: list[str], file: str, files: _Files
) -> Iterator[tuple[str, Outcome]]:
    file = suite.get("file") or file
    for case in suite:
        name = case.get("name", "")
        if case.tag == "testsuite":
            yield from _results(case, [*titles, name], file, files)
        elif case.tag == "testcase":
            owner, outcome = case.get("classname", ""), _outcome(case)
            path, rest = files.split(owner or name)
            if path and not (owner or rest) and outcome.is_failure:
                yield path, outcome._replace(word="uncollected")
            elif path and owner:
                yield "::".join([path, *rest, name]), outcome
            else:
                place = files.split(case.get("file") or file)[0]
                words = dict.fromkeys(filter(None, [place, *titles, owner]))
                yield "::".join([*words, name]), outcome


def _outcome(case: Element) -> Outcome:
    for found in (*case.iterfind("failure"), *case.iterfind("error")):
        details = (found.text or "").strip()
        return Outcome("failed", (found.get("message") or details).partition("\n")[0], details)
    status = case.get("status", "")
    if re.match("fail|error", status):
        return Outcome("failed")
    is_skipped = case.find("skipped") is not None or re.match("notrun|disabled|skip", status)
    return Outcome("skipped" if is_skipped else "passed")
