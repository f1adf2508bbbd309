"""Go, with `go test`."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, ClassVar

from corpus.languages.language import Language, Reporting, Results
from corpus.scorers.shared.suite import Outcome
from quarantine.snapshot import File, Snapshot

_WORDS = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_CANARY = 'package {}\n\nimport "testing"\n\nfunc Test_{}(t *testing.T) {{ t.Fail() }}\n'


class Go(Language):
    name = "Go"
    manifest = "go.mod"
    programs = "go|gotestsum"
    suffixes = (".go",)
    manifests = ("**/go.mod", "**/go.sum", "go.work", "go.work.sum")
    settings = ("vendor/**",)
    test_file = r"_test\.go$"
    test_start = r"(?m)^func (Test|Example|Fuzz)"
    needs: ClassVar = {"cpus": 2, "memory_mb": 2048, "disk_mb": 1024, "processes": 512}

    def toolchain(self, base: Snapshot) -> list[str]:
        sources = (file.data for path, file in base.files.items() if path.endswith(".go"))
        return ["go-cgo", "gcc"] if any(b'\nimport "C"' in one for one in sources) else ["go-nocgo"]

    def command(self, base: Snapshot) -> str | None:
        return "go test ./..."

    def reporting(self, command: str, seconds: float) -> Reporting | None:
        """Go limits a whole package, and has no limit for one test."""
        options = f"-json -count=1 -timeout={5 * seconds:g}s"
        with_options = re.sub(r"\bgo test\b", rf"\g<0> {options}", command)
        return Reporting(with_options, _read) if with_options != command else None

    def canary(self, base: Snapshot, name: str) -> dict[str, File]:
        path = self.new_test_file(base, name)
        beside = (
            p for p in self.suite_files(base) if posixpath.dirname(p) == posixpath.dirname(path)
        )
        clauses = (re.search(rb"(?m)^package (\w+)", base.files[one].data) for one in beside)
        clause = next(filter(None, clauses), None)
        return {path: File(_CANARY.format(clause[1].decode(), name).encode())} if clause else {}

    def source_globs(self, base: Snapshot) -> list[str]:
        return list({glob if "/" in glob else "*.go": 0 for glob in super().source_globs(base)})


def _read(output: bytes, snapshot: Snapshot) -> Results:
    packages, builds = defaultdict(list), defaultdict[str, str](str)
    for line in output.splitlines():
        with suppress(ValueError, TypeError, LookupError):
            event = {str(key): str(value) for key, value in dict(json.loads(line)).items()}
            if "ImportPath" in event:
                builds[event["ImportPath"]] += event.get("Output", "")
            else:
                packages[event["Package"]].append(event)
    files = _files_by_package(snapshot)
    return [
        result
        for package, events in packages.items()
        for result in _of_package(events, files.get(package) or {package: b""}, builds)
    ]


def _of_package(
    events: list[dict[str, Any]], files: dict[str, bytes], builds: dict[str, str]
) -> Iterator[tuple[str, Outcome]]:
    said, ended = defaultdict[str, str](str), {}
    for event in events:
        test = event.get("Test", "")
        said[test] += event.get("Output", "") + builds.get(event.get("FailedBuild", ""), "")
        if word := _WORDS.get(event.get("Action", "")):
            ended[test] = word
    homes = {
        name.decode(): p
        for p, data in files.items()
        for name in re.findall(rb"(?m)^func (\w+)", data)
    }
    for test in filter(None, said):
        word, path = ended.get(test, "failed"), homes.get(test.partition("/")[0], next(iter(files)))
        yield f"{path}::{test}", _outcome(word, said[test])
    has_cause = "failed" in (ended[test] for test in ended if test)
    panic = re.search(r"(?ms)^(panic|fatal error): .*", "".join(said.values()))
    if ended.get("", "failed") == "failed" and (panic or not has_cause):
        whole = _outcome("uncollected", panic[0] if panic else said[""] or "it did not finish")
        yield from ((path, whole) for path in files)


def _outcome(word: str, output: str) -> Outcome:
    lines = [line for line in output.splitlines() if not re.match(r"\s*(=== |--- |# |$)", line)]
    return Outcome(word, lines[0].strip() if lines else "", "\n".join(lines[:60]))


def _files_by_package(snapshot: Snapshot) -> dict[str, dict[str, bytes]]:
    modules = {
        posixpath.dirname(path): found[1].decode(errors="replace")
        for path, file in snapshot.files.items()
        if posixpath.basename(path) == "go.mod"
        and (found := re.search(rb'(?m)^\W*module\s+"?([^\s"]+)', file.data))
    }
    files: dict[str, dict[str, bytes]] = defaultdict(dict)
    for path in (path for path in snapshot.files if path.endswith("_test.go")):
        above = [one for one in modules if path.startswith(f"{one}/") or not one]
        if above:
            top = max(above, key=len)
            package = f"{modules[top]}/{posixpath.dirname(path).removeprefix(top)}"
            files[posixpath.normpath(package)][path] = snapshot.files[path].data
    return files
