"""Loaded as `sitecustomize`: each run of unittest's runner, Django's too, writes JUnit XML."""

from __future__ import annotations

import os
import re
import sys
import unittest
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement

RUNNING = "COLDFRAME_TESTS_RUN"  # a run that a test starts is not the suite's
started: list[Any] = []
real_run, real_start = unittest.TextTestRunner.run, unittest.TestResult.startTest


def names(test: Any) -> dict[str, str]:
    kind = type(test)
    if kind.__name__ == "_FailedTest":
        return {"name": test._testMethodName}
    if kind.__module__.partition(".")[0] in ("unittest", "doctest"):
        return {"name": test.id()}
    path = getattr(sys.modules.get(kind.__module__), "__file__", None) or kind.__module__
    return {"classname": path, "name": f"{kind.__name__}::{test._testMethodName}"}


def write_report(result: Any) -> None:
    suite, cases = Element("testsuite"), {}

    def case_of(test: Any) -> Element:
        test = getattr(test, "test_case", test)  # a subtest's
        if id(test) not in cases:
            cases[id(test)] = SubElement(suite, "testcase", names(test))
        return cases[id(test)]

    for own, test in started:
        if own is result:
            case_of(test)
    for test, _ in (*result.skipped, *result.expectedFailures):
        if not hasattr(test, "test_case"):
            SubElement(case_of(test), "skipped")
    surprises = [(test, "AssertionError: it was to fail") for test in result.unexpectedSuccesses]
    for test, text in (*result.failures, *result.errors, *surprises):
        text = re.sub(r'(?m)^ *File "(?:/work/)?(.*)", line (\d+), in ', r"\1:\2: in ", text)
        text = re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)
        errors = re.findall(r"(?m)^[\w.]*(?:Error|Exception)\b.*", text) or text.splitlines()
        SubElement(case_of(test), "failure", message=errors[-1]).text = text
    ElementTree(suite).write(f"/tmp/report-{os.urandom(4).hex()}.xml")


def run(runner: Any, suite: Any) -> Any:
    if RUNNING in os.environ:
        return real_run(runner, suite)
    os.environ[RUNNING] = "1"
    result = real_run(runner, suite)
    os.environ.pop(RUNNING, None)
    write_report(result)
    return result


def start(result: Any, test: Any) -> None:
    started.append((result, test))
    real_start(result, test)


unittest.TextTestRunner.run = run  # type: ignore[method-assign, assignment]
unittest.TestResult.startTest = start  # type: ignore[method-assign, assignment]
