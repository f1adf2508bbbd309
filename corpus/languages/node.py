"""Node, with its built-in runner, Vitest, Jest or Mocha."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from corpus.errors import CorpusError
from corpus.languages.junit import read_junit
from corpus.languages.language import Language, Reporting, Results, Unreadable
from corpus.scorers.shared.suite import Outcome
from corpus.text import decode
from quarantine.snapshot import File, Snapshot

_REPORT, _REPORTER = "/tmp/report", ".coldframe-reporter.mjs"
_START = r"(?<![\w/.-])"
_BUILT_IN = rf"{_START}(node|tsx)(?= (\S+ )*?--test(\s|$))"
_VITEST, _JEST = rf"{_START}vitest( run)?(?=\s|$)", r"(?<![\w.-])jest(\.js)?(?=\s|$)"
_MOCHA = rf"{_START}_?mocha(?=\s|$)"
_RUNNERS = {
    _VITEST: ("vitest", "vitest run"),
    _JEST: ("jest", "jest"),
    _MOCHA: ("mocha", "mocha"),
    _BUILT_IN: ("node:test", "node --test"),
}
_OTHER_SCRIPT = r"\b(?:npm|yarn|pnpm) (?:run(?:-script)? )?(?:-s )?([\w:-]+)(?: --(?= ))?"
_COVERAGE = r"\b(c8|nyc) (\S+ )*?(?=node|tsx|mocha)| --(experimental-test-)?(coverage|watch)\S*"
_LTS = {"fermium": 14, "gallium": 16, "hydrogen": 18, "iron": 20, "jod": 22}
_CANARY = '(globalThis.it ?? ((_, test) => test()))("{}", () => {{ throw new Error("canary") }})\n'


class Node(Language):
    name = "Node"
    manifest = "package.json"
    programs = "node|npm|npx|pnpm|yarn|tsx|vitest|jest|mocha"
    suffixes = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
    manifests = (
        *("**/package.json", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock"),
        *("pnpm-lock.yaml", "pnpm-workspace.yaml"),
    )
    settings = (
        *("**/*.config.*", "**/vitest.*", "**/jest.*", "**/.mocharc*", "**/.babelrc*"),
        *("**/tsconfig*.json", "**/.swcrc", "**/setupTests.*", "**/.*rc.*js"),
        *("**/__mocks__/**", "**/__snapshots__/**"),
    )
    test_file = (
        r"(^|/)([^/]*[._-](test|spec)|test(-[^/]*)?|(tests?|__tests__)/(?!fixtures/).*(?<!\.d))"
        r"\.[cm]?[jt]sx?$"
    )
    test_start = r"(?m)^[ \t]*(test|it)(\.\w+)*\("
    inline_start = r"\bif \(import\.meta\.vitest"
    needs: ClassVar = {"cpus": 2, "memory_mb": 2048, "processes": 512}

    def toolchain(self, base: Snapshot) -> list[str]:
        named = (
            decode(base.files[p].data, p) for p in (".nvmrc", ".node-version") if p in base.files
        )
        found = re.search(r"(?m)^\s*(?:v?(\d+)|lts/(\w+))", next(named, "").lower())
        major = found and (found[1] or _LTS.get(found[2]))
        pnpm = ["pnpm"] if "pnpm-lock.yaml" in base.files else []
        return [f"nodejs={major or 24}", *pnpm]

    def command(self, base: Snapshot) -> str | None:
        """The runner's step of the `test` script, after its builds and without its linters."""
        scripts = _manifest(base).get("scripts") or {}
        if not isinstance(scripts, dict):
            raise CorpusError("In package.json, `scripts` should be an object.", "Correct it.")
        steps = list(_steps("test", scripts))
        for place, step in enumerate(steps):
            if any(re.search(runner, step) for runner in _RUNNERS):
                builds = (one for one in steps[:place] if _is_a_build(one))
                step = re.sub(_VITEST, "vitest run", re.sub(_COVERAGE, "", step))
                return " && ".join([*builds, step])
        texts = [base.files[path].data for path in (self.manifest, *self.suite_files(base))]
        named = (
            c
            for name, c in _RUNNERS.values()
            if any(re.search(rf"[\"']{name}[\"']".encode(), t) for t in texts)
        )
        return next(named, None)

    def reporting(self, command: str, seconds: float) -> Reporting | None:
        def with_options(runner: str, options: str) -> str:
            return re.sub(runner, rf"\g<0> {options}", command, count=1)

        limit = round(seconds * 1000)
        if re.search(_VITEST, command):
            options = (
                f"--run --bail=0 --coverage.enabled=false --reporter=json --outputFile={_REPORT}"
            )
            return Reporting(with_options(_VITEST, options), _read_json, _REPORT)
        if re.search(_JEST, command):
            options = f"--ci --bail=0 --coverage=false --json --outputFile={_REPORT}"
            return Reporting(with_options(_JEST, options), _read_json, _REPORT)
        if re.search(_MOCHA, command):
            command = re.sub(r" (--reporter|-R)[= ]\S+| (--bail|-b)\b", "", command)
            options = f"--no-bail --reporter=xunit --reporter-option=output={_REPORT}"
            return Reporting(with_options(_MOCHA, options), read_junit, _REPORT)
        if re.search(_BUILT_IN, command):
            command = re.sub(r" --test-reporter(-destination)?[= ]\S+", "", command)
            options = (
                f"--test-timeout={limit} --test-reporter=/work/{_REPORTER} "
                f"--test-reporter-destination={_REPORT}"
            )
            reporter = File((Path(__file__).parents[1] / "inside/reporter.mjs").read_bytes())
            return Reporting(
                with_options(_BUILT_IN, options), _read_json, _REPORT, {_REPORTER: reporter}
            )
        return None

    def canary(self, base: Snapshot, name: str) -> dict[str, File]:
        return {self.new_test_file(base, name): File(_CANARY.format(name).encode())}


def _manifest(base: Snapshot) -> dict[str, Any]:
    try:
        return dict(json.loads(decode(base.files["package.json"].data, "package.json")))
    except (ValueError, TypeError) as error:
        raise CorpusError(f"package.json is not valid JSON: {error}.", "Correct it.") from None


def _steps(name: str, scripts: dict[str, str]) -> Iterator[str]:
    """The commands of a script, with those of the scripts that it calls."""
    others = {key: value for key, value in scripts.items() if key != name}
    if f"pre{name}" in scripts:
        yield from _steps(f"pre{name}", others)
    for step in filter(None, re.split(r"\s*(?:&&|;)\s*", str(scripts.get(name, "")))):
        if (call := re.search(_OTHER_SCRIPT, step)) and call[1] in others:
            before = step[: call.start()]
            yield from (before + one + step[call.end() :] for one in _steps(call[1], others))
        else:
            yield step


def _is_a_build(step: str) -> bool:
    builders = r"\b(tsc|tsup|rollup|esbuild|babel|webpack|build)\b"
    return bool(re.search(builders, step)) and "--noEmit" not in step


def _read_json(report: bytes, snapshot: Snapshot) -> Results:
    """Jest's form, which Vitest and our reporter for Node's own runner write too."""
    results = []
    try:
        for file in json.loads(report)["testResults"]:
            path, tests = file["name"].removeprefix("/work/"), file["assertionResults"]
            if file["status"] == "failed" and all(test["status"] != "failed" for test in tests):
                results.append((path, _failure("uncollected", file.get("message") or "")))
            for test in tests:
                title = " > ".join([*filter(None, test["ancestorTitles"]), test["title"]])
                outcome = Outcome("passed" if test["status"] == "passed" else "skipped")
                if test["status"] == "failed":
                    outcome = _failure("failed", "\n".join(test["failureMessages"]))
                results.append((f"{path}::{title}", outcome))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable(f"is cut off, or is not the runner's ({error})") from None
    return results


def _failure(word: str, text: str) -> Outcome:
    text = re.sub(r"\x1b\[[\d;]*m|(?m:^ +at .*(node:|node_modules/|<anonymous>\)).*\n?)", "", text)
    lines = [line.strip() for line in text.splitlines() if line.strip() and "●" not in line]
    first = next((n for n, line in enumerate(lines) if re.match(r"\w*Error\b", line)), 0)
    words = (line for line in lines[first : first + 4] if not line.startswith("at "))
    return Outcome(word, " ".join(words)[:300], text.strip())
