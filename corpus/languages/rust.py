"""Rust, with `cargo test`. Stable Rust has no report, so what the tests print is read."""

import posixpath
import re
from collections.abc import Iterator
from typing import ClassVar

from corpus.languages.language import Language, Reporting, Results
from corpus.scorers.shared.suite import Outcome
from corpus.text import decode
from quarantine.snapshot import File, Snapshot

_WORDS = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}
_PROGRAM = re.compile(r"(?m)^ +(?:Running (?:unittests )?(\S+) \(.*/(\w+)-\w+\)|Doc-tests \S+)$")
_RESULT = re.compile(
    r"(?m)^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)"
)
_EXAMPLE = re.compile(r"(\S+) - (?:(.+) )?\(line (\d+)\)")


class Rust(Language):
    name = "Rust"
    manifest = "Cargo.toml"
    programs = "cargo|rustc"
    suffixes = (".rs",)
    manifests = ("**/Cargo.toml", "Cargo.lock", "rust-toolchain", "rust-toolchain.toml")
    settings = ("**/build.rs", "**/.cargo/**", ".config/nextest.toml", "vendor/**")
    test_file = r"(^|/)(tests/.*|tests?|[^/]*_tests?)\.rs$"
    test_start = r"#\[(\w+::)*(test|rstest)\b"
    inline_start = r"#!?\[((\w+::)*(test|rstest)\b|cfg(_attr)?\([^\]]*\btest\b)"
    where_tests_go = "Put it under tests/, and leave the tests inside source files as they are."
    needs: ClassVar = {"cpus": 2, "memory_mb": 4096, "disk_mb": 2048, "processes": 512}

    def toolchain(self, base: Snapshot) -> list[str]:
        named = (decode(base.files[p].data, p) for p in self.manifests[2:] if p in base.files)
        version = re.search(r"(?m)^[^#\n]*?\b(1\.\d+)", "\n".join(named))
        return [f"rust={version[1]}" if version else "rust", "gcc"]

    def command(self, base: Snapshot) -> str | None:
        is_workspace = re.search(rb"(?m)^\[workspace\]", base.files[self.manifest].data)
        return "cargo test --workspace" if is_workspace else "cargo test"

    def reporting(self, command: str, seconds: float) -> Reporting | None:
        plain = re.sub(r" (-q|--quiet|--no-fail-fast|--nocapture)\b", "", command)
        with_options = re.sub(r"\bcargo test\b", r"\g<0> --no-fail-fast --color=never", plain)
        return Reporting(with_options, _read) if with_options != plain else None

    def canary(self, base: Snapshot, name: str) -> dict[str, File]:
        return {
            self.new_test_file(base, name): File(f"#[test]\nfn {name}() {{ panic!() }}\n".encode())
        }

    def has_tests(self, base: Snapshot) -> bool:
        sources = (file for path, file in base.files.items() if path.endswith(".rs"))
        return any(
            re.search(self.test_start.encode(), one.data) or self.examples(one) for one in sources
        )

    def test_globs(self, base: Snapshot) -> list[str]:
        return [posixpath.join(folder, "tests/**") for folder in _crates(base)]

    def new_test_file(self, base: Snapshot, stem: str) -> str:
        return posixpath.join(next(iter(_crates(base)), ""), f"tests/{stem}.rs")

    def examples(self, file: File) -> set[str]:
        comments = "\n".join(re.findall(r"(?m)^\s*//[/!](.*)", file.data.decode(errors="replace")))
        return {"".join(one.split()) for one in re.findall(r"(?s)```(.*?)```", comments)}


def _crates(snapshot: Snapshot) -> dict[str, str]:
    """Their names, by folder. The top one comes first."""
    found = {
        posixpath.dirname(path): name[1].decode().replace("-", "_")
        for path, file in snapshot.files.items()
        if path.endswith("Cargo.toml")
        and not re.search(r"(^|/)(vendor|fuzz|examples|tests)/", path)
        and (name := re.search(rb"(?ms)^\W*\[package\].*?^name *= *.([\w-]+)", file.data))
    }
    return dict(sorted(found.items()))


def _read(output: bytes, snapshot: Snapshot) -> Results:
    text, crates = output.decode(errors="replace"), _crates(snapshot)
    before, *parts = _PROGRAM.split(text)
    if not parts:
        return _not_compiled(before, snapshot)
    results: list[tuple[str, Outcome]] = []
    for place, program, said in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        having = [f for f in crates if posixpath.join(f, place or "") in snapshot.files]
        folder = next((one for one in having if crates[one] == program), next(iter(having), ""))
        results += _of_program(posixpath.join(folder, place) if place else "", said)
    return results


def _of_program(path: str, said: str) -> Iterator[tuple[str, Outcome]]:
    """An example's id has no line number, which any edit above it would change."""
    details = dict(re.findall(r"(?ms)^---- (.+?) stdout ----\n(.*?)(?=^---- |^failures:)", said))
    tests = _RESULT.findall(said)
    examples = {name: found for name, _ in tests if not path and (found := _EXAMPLE.match(name))}
    tests.sort(key=lambda one: int(examples[one[0]][3]) if one[0] in examples else 0)
    for name, word in tests:
        found = examples.get(name)
        test = f"{found[1]}::{found[2] or 'crate'} (example)" if found else f"{path}::{name}"
        yield test, _outcome(_WORDS[word], details.get(name, ""))
    announced = sum(map(int, re.findall(r"(?m)^running (\d+) tests?$", said)))
    has_failed = re.search(r"(?m)^error: (doc)?test failed", said)
    is_cut_off = announced != len(tests) or (announced and "\ntest result: " not in said)
    if is_cut_off or (has_failed and all(word != "FAILED" for _, word in tests)):
        yield (
            path or "Doc-tests",
            Outcome("uncollected", "its tests did not all finish", said[-2000:]),
        )


def _not_compiled(said: str, snapshot: Snapshot) -> Results:
    """If only files of tests are at fault, the source itself may be sound."""
    names = re.findall(r'(?m)^error: could not compile .* \(test "(\w+)"\)', said)
    errors = said[said.find("\nerror") :].strip()
    paths = (p for p in snapshot.files for name in names if f"/{p}".endswith(f"/tests/{name}.rs"))
    return [(path, _outcome("uncollected", errors)) for path in paths]


def _outcome(word: str, said: str) -> Outcome:
    lines = [line.strip() for line in said.splitlines() if line.strip()]
    words = (
        line
        for line in lines
        if not re.match(r"thread '|note: |Test executable|std(err|out):", line)
    )
    return Outcome(word, " ".join(list(words)[:3])[:300], said.strip())
