"""One run of a test command. Only a whole report, written during that run, is believed."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from corpus.languages.junit import read_junit
from corpus.languages.language import Language, Reporting, Results, Unreadable
from corpus.scorers.shared.harness import build_failure, cut, harness_job
from corpus.scorers.shared.suite import Outcome, SuiteRun, file_of, is_within
from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from sandbox.process import Result
from sandbox.sandbox import Sandbox

_EXIT = "the test command"


def reporting_for(config: ScoreConfig, language: Language) -> Reporting | None:
    if config.report:
        return Reporting(config.command, read_junit, config.report)
    return language.reporting(config.command, config.case_timeout)


def run_command(
    config: ScoreConfig, language: Language, snapshot: Snapshot, sandbox: Sandbox
) -> SuiteRun:
    """A test that must fail is added under a new name, which a report made up ahead lacks."""
    reporting, canary = reporting_for(config, language), f"zz{os.urandom(6).hex()}"
    assert reporting, "the configuration has a report, or a runner that is known"
    files = snapshot.changed({**language.canary(snapshot, canary), **reporting.files})
    job = harness_job("command", files, config.batch_timeout)
    result = sandbox.run(job, f"{reporting.report}\n{reporting.command}".encode())
    if result.cap or build_failure(result):
        ending = f"was {result.ending}" if result.cap else "could not start"
        return SuiteRun(f"`{config.command}` {ending}.\n{_last_words(result)}")
    reports = _reports(result.stdout) if reporting.report else [result.stderr]
    try:
        results = [one for report in reports for one in reporting.read(report, files)]
    except Unreadable as fault:
        return SuiteRun(f"the report of `{config.command}` {fault}")
    if not results:
        what = f"wrote no {config.report}" if config.report and not reports else "ran no test"
        return SuiteRun(f"`{config.command}` {what} ({result.ending}).\n{_last_words(result)}")
    run = SuiteRun(None, check_files=set(language.suite_files(snapshot)))
    for name, outcome in _numbered(results):
        if canary in name:
            word = "failed" if outcome.is_failure else outcome.word
            run.canary = "passed" if run.canary == "passed" else word
        elif not is_within(name, config.leave_out):
            run.outcomes[cut(name, 10_000)] = outcome._replace(
                message=cut(outcome.message), details=cut(outcome.details, 4000)
            )
    if not any(outcome.word == "passed" for _, outcome in results):
        run.canary = "failed"  # there is nothing to doubt
    if result.code and not any(outcome.is_failure for _, outcome in results):
        why = f"it ended with {result.ending}, though its report has no failure"
        run.outcomes[_EXIT] = Outcome("failed", why, _last_words(result))
    return run


def _reports(stdout: bytes) -> list[bytes]:
    return stdout.split(b"\0\0\0\0next report\0")[1:]


def _numbered(results: Results) -> Iterator[tuple[str, Outcome]]:
    """Tests may share a title. pytest also lists a test twice if its teardown fails."""
    seen = Counter[str]()
    for name, outcome in results:
        seen[name] += name != file_of(name)
        yield f"{name} ({seen[name]})" if seen[name] > 1 else name, outcome


def _last_words(result: Result) -> str:
    return replace(result, stdout=b"").tail(1500).strip()
