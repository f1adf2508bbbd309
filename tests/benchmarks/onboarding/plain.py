"""Fetches a project and runs its documented test command, without Coldframe.

The commands run on this machine, outside any sandbox.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from quarantine.snapshot import sha256
from tests.support.paths import ROOT

CACHE = ROOT / ".venv/onboarding"
DEBIAN_SUITE = "trixie"
DEBIAN_KEYS = "/usr/share/keyrings/debian-archive-keyring.gpg"
TOOLS = {"uv": "uv==0.13.15", "poetry": "poetry==2.5.3"}
PIP = "pip>=25.1"  # the first that installs dependency groups
TIMEOUT = 600
MILDEST_FIRST = ("skipped", "passed", "failed")

PYTEST_RECORDER = """
import json, os

results = []

def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        if report.skipped and type(report).__name__.lower() == "subtestreport":
            return
        results.append((report.nodeid, report.outcome))

def pytest_collectreport(report):
    if report.failed:
        results.append((report.nodeid, "failed"))

def pytest_sessionfinish():
    with open(os.environ["PLAIN_REPORT"], "w") as file:
        json.dump(results, file)
"""

UNITTEST_RECORDER = """
import atexit, json, os, sys, unittest

root, results = os.getcwd(), []

def name(test):
    test = getattr(test, "test_case", test)
    kind = type(test)
    if kind.__module__.partition(".")[0] in ("unittest", "doctest"):
        return test.id()
    path = os.path.relpath(sys.modules[kind.__module__].__file__, root)
    return f"{path}::{kind.__name__}::{test._testMethodName}"

def record(method, outcome):
    original = getattr(unittest.TestResult, method)

    def recording(self, test, *more):
        if method != "addSubTest" or more[-1] is not None:
            results.append((name(test), outcome))
        return original(self, test, *more)

    setattr(unittest.TestResult, method, recording)

record("addSuccess", "passed")
for method in ("addSkip", "addExpectedFailure"):
    record(method, "skipped")
for method in ("addFailure", "addError", "addSubTest", "addUnexpectedSuccess"):
    record(method, "failed")

@atexit.register
def save():
    if results:  # the suite's own subprocesses load this too
        with open(os.environ["PLAIN_REPORT"], "w") as file:
            json.dump(results, file)
"""

NODE_RECORDER = """
import { relative } from "node:path";

export default async function* (events) {
  const titles = [], results = [];
  for await (const { type, data } of events) {
    if (type === "test:start") titles[data.nesting] = data.name;
    if ((type !== "test:pass" && type !== "test:fail") || data.details.type === "suite") continue;
    // A file without tests, such as a fixture, is reported as one passing test.
    if (type === "test:pass" && data.name === data.file) continue;
    const title = [relative(".", data.file), ...titles.slice(0, data.nesting), data.name];
    const outcome = data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed";
    results.push([title.join(" > "), outcome]);
  }
  yield JSON.stringify(results);
}
"""


@dataclass(frozen=True)
class Plain:
    """`seconds` is the second run's wall time, `cold_seconds` the first's, with compilation."""

    outcomes: dict[str, Literal["passed", "failed", "skipped"]]
    seconds: float
    cold_seconds: float | None = None


def checkout(project, folder):
    """Puts the source in `folder`, as a git repository with one commit, tagged with the version."""
    folder = Path(folder)
    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(archive(project)) as tar:
            tar.extractall(scratch, filter="data")
        [top] = Path(scratch).iterdir()
        remove_packaging(top)
        shutil.copytree(top, folder, symlinks=True, dirs_exist_ok=True)
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (
        ["init", "-b", "main"],
        ["add", "-A"],
        ["commit", "-m", f"Release {project.version}"],
        ["tag", project.version],
    ):
        call([*git, *arguments], cwd=folder, env=env)
    return folder


def run(project, afresh=False):
    key = sha256(repr(project).encode())[:12]
    path = CACHE / "plain" / f"{project.name}-{project.version}-{key}.json"
    if afresh or not path.exists():
        with tempfile.TemporaryDirectory() as scratch:
            plain = measure(project, Path(scratch).resolve())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(plain), indent=1))
    return Plain(**json.loads(path.read_text()))


def call(command, *, check=True, **options):
    """Returns both streams as one, since Cargo names a binary on one and its tests on the other."""
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=TIMEOUT,
        **options,
    )
    if check and done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout[-4000:]}")
    return done.stdout


def archive(project):
    path = CACHE / "downloads" / f"{project.name}-{project.version}.archive"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        download = {"pypi": from_pypi, "npm": from_npm, "debian": from_debian}[project.origin]
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            download(project, Path(scratch))
            [downloaded] = Path(scratch).iterdir()
            downloaded.rename(path)
    if sha256(path.read_bytes()) != project.digest:
        sys.exit(f"{path} is not the release that the benchmark was written for. Remove it.")
    return path


def from_pypi(project, folder):
    # `releases.release` drops file modes and links, which a checkout needs.
    options = ["--no-deps", "--no-binary", project.package, f"{project.package}=={project.version}"]
    call([sys.executable, "-m", "pip", "download", *options], cwd=folder)


def from_npm(project, folder):
    call(["npm", "pack", f"{project.package}@{project.version}"], cwd=folder)


def from_debian(project, folder):
    listing = call([*apt(), "source", "--print-uris", "--only-source", project.package], cwd=folder)
    upstream = re.escape(f"{project.package}_{project.version}.orig.tar.")
    found = re.search(rf"^'(\S+)' ({upstream}\wz) ", listing, re.MULTILINE)
    if not found:
        sys.exit(f"Debian {DEBIAN_SUITE} no longer has {project.package} {project.version}.")
    call(["/usr/lib/apt/apt-helper", "download-file", found[1], folder / found[2]])


def apt():
    """An apt-get that knows Debian's sources, and leaves the machine's own lists alone."""
    home = CACHE / "apt"
    places = {
        "Etc::SourceList": "sources.list",
        "Etc::SourceParts": "parts",
        "State::Lists": "lists",
        "Cache": "cache",
    }
    command = ["apt-get", *(f"-oDir::{key}={home / name}" for key, name in places.items())]
    if not any(home.glob("lists/*_Sources*")):
        for name in ("parts", "lists/partial", "cache"):
            (home / name).mkdir(parents=True, exist_ok=True)
        mirrors = call(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
        mirror = next((uri for uri in mirrors.split() if uri.endswith("/debian/")), None)
        if not mirror:
            sys.exit("apt's configuration names no Debian mirror.")
        line = f"deb-src [signed-by={DEBIAN_KEYS}] {mirror} {DEBIAN_SUITE} main\n"
        (home / "sources.list").write_text(line)
        call([*command, "update"])
    return command


def remove_packaging(top):
    for folder in (*top.glob("debian"), *top.glob("*.egg-info"), *top.glob("src/*.egg-info")):
        shutil.rmtree(folder)
    for name in ("PKG-INFO", ".cargo_vcs_info.json"):
        (top / name).unlink(missing_ok=True)
    # Cargo publishes a rewritten manifest, with the author's beside it.
    if (manifest := top / "Cargo.toml.orig").exists():
        manifest.replace(top / "Cargo.toml")
    # setuptools gives every sdist a setup.cfg, even where the project has none.
    config = top / "setup.cfg"
    if config.exists() and re.findall(r"(?m)^\[.*\]", config.read_text()) == ["[egg_info]"]:
        config.unlink()


def measure(project, scratch):
    source = checkout(project, scratch / project.name)
    report = scratch / "report.json"
    env = environment(project, scratch)
    for command in project.install:
        call(command, cwd=source, env=env)
    command = f"{project.test} {shlex.join(recording(project.runner, scratch, report))}"
    if os.geteuid() == 0:  # some suites refuse root, and no file is forbidden to it
        command = shlex.join(
            ["unshare", "--map-user=1000", "--map-group=1000", "sh", "-c", command]
        )
    env["PLAIN_REPORT"] = str(report)
    seconds = []
    for _ in range(2):
        report.unlink(missing_ok=True)
        start = time.perf_counter()
        output = call(command, check=False, cwd=source, env=env)
        seconds.append(round(time.perf_counter() - start, 3))
    outcomes = {}
    for name, outcome in results(project.runner, output, report, source):
        # Subtests, teardowns and repeated titles report one name several times.
        outcomes[name] = max(outcome, outcomes.get(name, outcome), key=MILDEST_FIRST.index)
    if "passed" not in outcomes.values():
        raise RuntimeError(f"No test of {project.name} passed:\n{output[-4000:]}")
    return Plain(outcomes, seconds[1], seconds[0] if project.language in ("go", "rust") else None)


def environment(project, scratch):
    ours = ("PYTHON", "PYTEST_", "VIRTUAL_ENV", "COVERAGE_", "DJANGO_", "CARGO_TARGET_DIR")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    path = [entry for entry in os.get_exec_path() if Path(entry) != Path(sys.prefix, "bin")]
    if project.language == "python":
        own = str(virtual_environment(scratch / "env", PIP))
        env |= {"VIRTUAL_ENV": own, "UV_PROJECT_ENVIRONMENT": own}
        for tool in TOOLS.keys() & {command.split()[0] for command in project.install}:
            path.insert(0, virtual_environment(scratch / tool, TOOLS[tool]) / "bin")
        path.insert(0, Path(own, "bin"))
    if project.language == "go":
        # The race detector needs cgo, which conda-forge's Go leaves off.
        env |= {"GOCACHE": str(scratch / "cache"), "CGO_ENABLED": "1", "CC": "gcc"}
        if not shutil.which("go"):
            call(["micromamba", "create", "-y", "-p", scratch / "go", "-c", "conda-forge", "go"])
            path.append(scratch / "go/bin")
    return env | {"PATH": os.pathsep.join(map(str, path))}


def virtual_environment(folder, requirement):
    call([sys.executable, "-m", "venv", folder])
    call([folder / "bin/python", "-m", "pip", "install", requirement])
    return folder


def recording(runner, scratch, report):
    """Sets up what tells each test's result, and returns the options that switch it on."""
    if runner in ("pytest", "unittest"):
        [packages] = scratch.glob("env/lib/python*/site-packages")
        if runner == "pytest":
            (packages / "plain_recorder.py").write_text(PYTEST_RECORDER)
            return ["-p", "plain_recorder"]
        (packages / "plain_recorder.py").write_text(UNITTEST_RECORDER)
        (packages / "plain_recorder.pth").write_text("import plain_recorder\n")
        return []
    if runner == "node":
        (recorder := scratch / "recorder.mjs").write_text(NODE_RECORDER)
        return [f"--test-reporter={recorder}", f"--test-reporter-destination={report}"]
    return {
        "vitest": ["--reporter=json", f"--outputFile={report}"],
        "jest": ["--json", f"--outputFile={report}"],
        "go": ["-json", "-count=1"],
        "cargo": ["--no-fail-fast"],
    }[runner]


def results(runner, output, report, source):
    if runner == "go":
        return go_results(output)
    if runner == "cargo":
        return cargo_results(output)
    if not report.exists():
        return []
    recorded = json.loads(report.read_text())
    return jest_results(recorded, source) if runner in ("jest", "vitest") else recorded


def jest_results(recorded, source):
    for file in recorded["testResults"]:
        path = os.path.relpath(file["name"], source)
        if file["status"] == "failed" and not file["assertionResults"]:
            yield path, "failed"
        for test in file["assertionResults"]:
            # Vitest 1 counts the file as a suite with an empty name.
            title = " > ".join([path, *filter(None, test["ancestorTitles"]), test["title"]])
            yield title, test["status"] if test["status"] in MILDEST_FIRST else "skipped"


def go_results(output):
    outcomes = {"pass": "passed", "fail": "failed", "skip": "skipped"}
    for event in (json.loads(line) for line in output.splitlines() if line.startswith("{")):
        if "Test" in event and event["Action"] in outcomes:
            yield f"{event['Package']}::{event['Test']}", outcomes[event["Action"]]


def cargo_results(output):
    outcomes = {"ok": "passed", "FAILED": "failed", "ignored": "skipped"}
    binary = None
    for line in output.splitlines():
        if found := re.match(r" +(?:Running (?:unittests )?(\S+)|(Doc-tests \S+))", line):
            binary = found[1] or found[2]
        elif found := re.match(r"test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)", line):
            yield f"{binary}::{found[1]}", outcomes[found[2]]
