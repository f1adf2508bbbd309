"""Sources that run a version of the target in the sandbox."""

from pydantic import Field

from corpus.guard import guard_failure
from sandbox.process import Job
from supervisor.errors import Unobservable
from supervisor.goals.sources.scene import Scene
from supervisor.goals.sources.source import Seen, Source

_FAILURES_SHOWN = 10
_MEND = "Look at the target's page."


class Score(Source, frozen=True):
    kind = "score"
    confidence = 1.0
    needs_target = True

    def describe(self) -> str:
        return "the share of the target's cases that pass"

    def read(self, scene: Scene) -> Seen:
        version = scene.version
        scorer, corpus = version.bench.visible.scorer, version.bench.corpus
        if suite := scorer.whole_suite(version.snapshot):
            batches = {"visible": suite}
        elif corpus.cases:
            hidden = corpus.hidden if version.is_applied else []
            sides = {"visible": corpus.visible, "hidden": hidden}.items()
            batches = {s: scorer.observe(version.snapshot, cases) for s, cases in sides if cases}
        else:  # any other metric has only its guard to pass
            failure = guard_failure(scorer.config, version.snapshot, scorer.sandbox)
            return Seen(float(not failure), failure or "The guard passes.")
        if broken := next((batch.broken for batch in batches.values() if batch.broken), None):
            raise Unobservable(f"It cannot be scored: {broken}.", _MEND)
        if not any(batch.total for batch in batches.values()):
            raise Unobservable("The target has no visible case.", "Add cases.")
        failures = [] if version.is_applied else batches["visible"].failures
        return Seen(
            sum(b.passed for b in batches.values()) / sum(b.total for b in batches.values()),
            " and ".join(f"{b.passed} of {b.total} {s}" for s, b in batches.items())
            + " cases pass.",
            scorer.describe(failures, _FAILURES_SHOWN) if failures else "",
        )


class Metric(Source, frozen=True):
    kind = "metric"
    confidence = 0.95
    needs_target = True

    def describe(self) -> str:
        return "the target's metric, measured in the sandbox"

    def read(self, scene: Scene) -> Seen:
        version = scene.version
        scorer = version.bench.visible.scorer
        if not scorer.traits.measures:
            raise Unobservable("The target has no metric.", "Give its [score] one.")
        batch = scorer.observe(version.snapshot, version.bench.corpus.visible)
        if not batch.reading:
            raise Unobservable(f"It cannot be measured: {batch.broken}.", _MEND)
        fresh = scorer.measure_afresh(version.snapshot) if version.is_applied else None
        if isinstance(fresh, str):
            raise Unobservable(f"It cannot be measured: {fresh}.", _MEND)
        tests = f", with {batch.passed} of today's tests passing" * scorer.traits.writes_tests
        evidence = f"The {batch.reading.gauge.name} was measured in the sandbox{tests}."
        return Seen(batch.reading.value if fresh is None else fresh, evidence, batch.reading.advice)


class Command(Source, frozen=True):
    """The value is the last line that it prints."""

    kind = "command"
    needs_target = True

    command: str = Field(
        min_length=1, pattern=r"^[^\x00]*$", description="It prints the value last"
    )
    timeout: float = Field(120, gt=0, le=86_400, description="Its limit, in seconds")

    def describe(self) -> str:
        return f"the last line of `{self.command}`, run in the sandbox"

    def read(self, scene: Scene) -> Seen:
        version = scene.version
        job = Job(["sh", "-c", self.command], version.snapshot.files, self.timeout)
        result = version.bench.visible.sandbox.run(job)
        last = result.stdout.decode(errors="replace").strip().rpartition("\n")[2].strip()
        said = f"`{self.command}` ended with {result.ending}.\n{result.tail(1500)}".strip()
        if result.code != 0 or not last:
            raise Unobservable(said, "It should print the value and exit with 0.")
        return Seen(last[:200], said, said)
