"""Run a pytest suite so that a test that hangs or crashes fails alone.

Reads {"options", "only", "leave_out", "cover", "timeout", "canary", "adapt"} from stdin, and prints
["test", id, outcome, words, details], where the outcome is passed, failed or skipped;
["uncollected", id, words, details]; ["checks", path] for a file that holds tests;
["covered", path, statements, missing lines]; with "adapt", ["total", tests] and
["slowest", seconds]; and, if pytest cannot run, ["unloadable", words].
The canary is one more test, of that name, which fails unless the checks have been tampered with.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib.util
import json
import re
import sys
import time
import traceback
import unittest
from typing import Any

from corpus.inside.worker import Lost, Report, Worker, enter_project, line, tell_host

LOG = "/tmp/pytest.log"
FOREVER = 10**6  # the host limits the whole run
OURS = [
    *("--rootdir=/work", "--continue-on-collection-errors", "--maxfail=0", "--tb=short"),
    *("--color=no", "-o", "cache_dir=/tmp/pytest-cache", "-p", "no:randomly"),
]
FOR_PLUGINS = {"xdist": "-n0", "pytest_cov": "--no-cov"}


def is_within(name: str, parts: list[str]) -> bool:
    return any(
        name == p or name.startswith((f"{p}::", f"{p}[", f"{p.rstrip('/')}/")) for p in parts
    )


def explain(report: Any) -> tuple[str, str]:
    details = str(report.longrepr)
    errors = [text[1:].strip() for text in details.splitlines() if text.startswith("E  ")]
    crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", "")
    words = crash or (errors or details.splitlines() or [""])[-1]
    if doctest := re.search(r"(?m)^Expected:\n(.*)\n(?: .*\n)*Got:\n(.*)", details):
        words = f"expected {doctest[1].strip()}, got {doctest[2].strip()}"
    if len(details) > 3000:
        details = f"{details[:1000]}\n[cut]\n{details[-2000:]}"
    return words.partition("\n")[0][:300], details


def canary() -> None:
    pytest, case = sys.modules["pytest"], unittest.TestCase()
    checks: list[Any] = [
        (case.assertEqual, 1, 2),
        (case.assertTrue, False),
        (case.assertRaises, ValueError, int),
        (case.assertTrue, pytest.approx(2) == 1),
        (lambda: pytest.raises(ValueError).__exit__(None, None, None),),
    ]
    for check, *arguments in checks:
        try:
            check(*arguments)
        except BaseException:
            continue
        return
    raise AssertionError


class Reporter:
    def __init__(self, order: dict[str, Any], done: set[str], report: Report) -> None:
        self.order, self.done, self.report = order, done, report
        self.reports: list[Any] = []

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed and not is_within(report.nodeid, self.order["leave_out"]):
            self.report(line("uncollected", report.nodeid, *explain(report)))

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        only, leave_out = self.order["only"], self.order["leave_out"]
        # A module with doctests is source, not a file of checks.
        kinds = {(item.nodeid.partition("::")[0], type(item).__name__) for item in items}
        for path, kind in sorted(kinds):
            if kind != "DoctestItem" or not path.endswith(".py"):
                self.report(line("checks", path))
        unique = {item.nodeid: item for item in items if item.nodeid not in self.done}
        items[:] = [
            item
            for name, item in unique.items()
            if not is_within(name, leave_out) and (not only or is_within(name, only))
        ]

    def pytest_collection_finish(self, session: Any) -> None:
        """As late as can be, but not last or within a class, which would move their teardown."""
        pytest, name, items = sys.modules["pytest"], self.order["canary"], session.items
        if self.order["adapt"] and not self.done:
            self.report(line("total", len(items)))
        if not name or any(test.endswith(name) for test in self.done):
            return
        heads = [None, *(item.nodeid.partition("[")[0].split("::")[:2] for item in items)]
        for place in reversed(range(len(items))):
            if isinstance(items[place], pytest.Function) and heads[place] != heads[place + 1]:
                module = items[place].getparent(pytest.Module)
                with contextlib.suppress(Exception):  # a plugin's own kind of test
                    test = pytest.Function.from_parent(module, name=name, callobj=canary)
                    items.insert(place, test)
                    return
        self.report(line("test", name, "skipped", "", ""))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.reports = []
        self.report(line("start", nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.reports.append(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        failed = [report for report in self.reports if report.failed]
        if failed:
            self.report(line("test", nodeid, "failed", *explain(failed[0])))
        else:
            calls = [report for report in self.reports if report.when == "call"]
            outcome = "passed" if calls and calls[-1].passed else "skipped"
            skips = (r.longrepr[2] for r in self.reports if isinstance(r.longrepr, tuple))
            self.report(line("test", nodeid, outcome, str(next(skips, ""))[:300], ""))


def work(order: dict[str, Any], done: set[str], report: Report) -> None:
    enter_project()
    try:
        gc.disable()  # what is imported is never garbage, yet would be searched again and again
        meter = start_meter(order["cover"])
        pytest = importlib.import_module("pytest")
        gc.freeze()
        gc.enable()
        options = [flag for name, flag in FOR_PLUGINS.items() if importlib.util.find_spec(name)]
        sys.argv = ["pytest", *order["options"], *order["only"], *OURS, *options]
        code = int(pytest.main(sys.argv[1:], plugins=[Reporter(order, done, report)]))
        if meter:
            report_coverage(meter, order["cover"], report)
    except BaseException:
        traceback.print_exc()
        code = 3
    sys.stdout.flush()
    report(line("finished", code))


def start_meter(paths: list[str]) -> Any:
    if not paths:
        return None
    coverage = importlib.import_module("coverage")
    include = [f"/work/{path}" for path in paths]
    meter = coverage.Coverage(None, branch=False, source=[], omit=[], include=include)
    meter.set_option("run:parallel", False)
    meter.start()
    return meter


def report_coverage(meter: Any, paths: list[str], report: Report) -> None:
    meter.stop()
    for path in paths:
        try:
            _, statements, _, missing, _ = meter.analysis2(f"/work/{path}")
        except Exception:  # it is not Python that this interpreter can parse
            continue
        report(line("covered", path, len(statements), missing))


class Limit:
    """The time for a test. With "adapt" it shrinks once tests are seen to hang."""

    def __init__(self, order: dict[str, Any]) -> None:
        self.order, self.slowest = order, 0.0
        self.hanging: set[str] = set()  # test functions

    def of(self, test: str) -> float:
        if not self.order["adapt"]:
            return float(self.order["timeout"])
        least = 1 if test.partition("[")[0] in self.hanging else 4 if self.hanging else 20
        return max(least, round(5 * self.slowest))

    def note(self, seconds: float) -> None:
        if self.order["adapt"] and seconds > self.slowest:
            self.slowest = seconds
            tell_host(line("slowest", seconds))


def supervise(order: dict[str, Any], done: set[str], limit: Limit) -> bool:
    """Run the tests that are not done yet. True if one was lost and the rest must be run anew."""
    worker, running = Worker(functools.partial(work, order, done), LOG), None
    try:
        while True:
            began = time.monotonic()
            result = worker.next_line(limit.of(running) if running else FOREVER)
            if running:
                limit.note(time.monotonic() - began)
            kind, subject, *_ = json.loads(result)
            running = subject if kind == "start" else None
            if kind == "finished":
                break
            if kind == "start":
                done.add(subject)
            else:
                tell_host(result)
                if order["adapt"]:
                    sys.stdout.flush()
    except Lost as how:
        if running:
            limit.hanging.add(running.partition("[")[0])
            tell_host(line("test", running, "failed", str(how), ""))
        else:
            tell_host(line("unloadable", f"pytest {how}"))
        return bool(running)
    if subject in (3, 4):  # an internal error, or wrong usage such as a conftest that fails
        with open(LOG, errors="replace") as log:
            tell_host(line("unloadable", log.read().strip()[-900:]))
    return False


def main() -> None:
    order: dict[str, Any] = json.load(sys.stdin)
    done: set[str] = set()
    limit = Limit(order)
    while supervise(order, done, limit):
        pass


if __name__ == "__main__":
    main()
