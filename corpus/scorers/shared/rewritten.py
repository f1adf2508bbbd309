"""Existing tests that a change has rewritten, renamed or removed."""

import ast
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from corpus.behaviour.source import Function, code_of, read_module
from corpus.checks.shared.changed_file import nodes_of
from corpus.languages import language_of
from corpus.project.layout import test_code
from corpus.scorer import Batch
from corpus.scorers.shared.suite import SuiteRun, file_of
from quarantine.snapshot import File, Snapshot

_TURNED_OFF = re.compile(
    rb"\.(skip|only|todo|Skip\w*)\b|\b(skip|only|todo) *:|#\[ignore|\bx(it|test)\("
)


@dataclass
class SuiteEdits:
    """By the ids that pytest gives to the functions."""

    rewritten: list[str] = field(default_factory=list)  # or removed
    renamed: dict[str, str] = field(default_factory=dict)  # the old id, by the new one

    def old_id(self, test: str) -> str:
        function, bracket, parameter = test.partition("[")
        return self.renamed.get(function, function) + bracket + parameter


def edits_of(base: Snapshot, candidate: Snapshot) -> SuiteEdits:
    """As far as the text shows. A test that only gains rows, or lines at its end, is kept."""
    paths = candidate.changes_from(base).keys()
    old, new = (_tests(version, paths) for version in (base, candidate))
    added = {test.fingerprint: name for name, test in new.items() if name not in old}
    edits = SuiteEdits()
    for name, test in old.items():
        if name not in new and test.fingerprint in added:
            edits.renamed[added.pop(test.fingerprint)] = name
        elif name not in new or not _is_extended(test, new[name]):
            edits.rewritten.append(name)
    edits.rewritten += [path for path in paths if _has_lost_a_test(base, candidate, path)]
    return edits


def inline_edits(base: Snapshot, candidate: Snapshot, tested: Collection[str]) -> list[str]:
    """The source files whose own tests are not the base's, which cannot be put back to judge.

    `tested` are the files that have cases. A further example in the documentation is no edit.
    """
    found = []
    for path in candidate.changes_from(base):
        old, new = (version.files.get(path, File(b"")) for version in (base, candidate))
        language = language_of(path)
        if not language:
            is_edited = path in tested and not _doctests(old) <= _doctests(new)
        elif is_edited := not re.search(language.test_file, path):
            tests = language.inline_tests(path, old), language.inline_tests(path, new)
            is_edited = tests[0] != tests[1] or not language.examples(old) <= language.examples(new)
        found += [path] * is_edited
    return found


def with_rewritten(
    batch: Batch, own: SuiteRun, known: Collection[str], edited: Collection[str]
) -> Batch:
    """A pinned test that fails may be outdated, if it passes as the change has rewritten it.

    `own` is a run of the change's own tests, and `edited` are the files in which they differ.
    """
    has_new_data = any(not path.endswith((".py", ".toml", ".ini", ".cfg")) for path in edited)
    passing = [name for name, outcome in own.outcomes.items() if outcome.word == "passed"]
    successors = [file_of(name) for name in passing if name not in known]
    observations, rewritten = list(batch.observations), []
    for place, one in enumerate(observations):
        name, file = one.case.id, file_of(one.case.id)
        if one.passed or not one.case.pinned or not (file in edited or has_new_data):
            continue
        if name not in own.outcomes and file in successors:  # it got another name as well
            successors.remove(file)
        elif name not in passing:
            continue
        observations[place] = replace(one, value=1, outcome="passes as the change rewrote it")
        rewritten.append(name)
    return replace(batch, observations=observations, rewritten=rewritten)


def functions_by_id(path: str, file: File) -> dict[str, Function]:
    """By the ids that pytest would give them."""
    functions = read_module(path, file).functions
    return {f"{path}::{one.name.replace('.', '::')}": one for one in functions}


def _doctests(file: File) -> set[bytes]:
    example = rb">>> .*(?:\n(?![ \t]*(?:>>>|\"\"\"|'''))[ \t]*\S.*)*"
    return {b" ".join(one.split()) for one in re.findall(example, file.data)}


def _has_lost_a_test(base: Snapshot, candidate: Snapshot, path: str) -> bool:
    """In Node, Go and Rust: a line of a test is gone, or a test is turned off."""
    language = language_of(path)
    if not (language and path in base.files and re.search(language.test_file, path)):
        return False
    files = base.files[path], candidate.files.get(path, File(b""))
    texts = ("\n".join(language.blocks(language.test_start, path, file)) for file in files)
    old, new = (Counter("".join(line.split()) for line in text.splitlines()) for text in texts)
    del old[""]
    marks = [len(_TURNED_OFF.findall(file.data)) for file in files]
    return bool(old - new) or marks[1] > marks[0]


def _tests(snapshot: Snapshot, paths: Collection[str]) -> dict[str, Function]:
    files = (functions_by_id(p, snapshot.files[p]) for p in test_code(snapshot) if p in paths)
    found = (item for functions in files for item in functions.items())
    return {name: one for name, one in found if one.node.name.startswith("test")}


def _is_extended(old: Function, new: Function) -> bool:
    before, after = (list(map(ast.dump, code_of(one.node.body))) for one in (old, new))
    marks = old.node.decorator_list, new.node.decorator_list
    return (
        after[: len(before)] == before
        and len(marks[0]) == len(marks[1])
        and all(_leaves(one) <= _leaves(other) for one, other in zip(*marks, strict=True))
    )


def _leaves(mark: ast.expr) -> set[str]:
    """With the rows of a `parametrize`, so that a changed row is not taken for an added one."""
    parts = (ast.Constant, ast.Name, ast.Attribute, ast.Tuple)
    arguments = mark.args if isinstance(mark, ast.Call) else []
    tables = [one for one in arguments[1:] if isinstance(one, ast.Tuple)]
    return {ast.dump(n) for n in nodes_of(mark) if isinstance(n, parts) and n not in tables}
