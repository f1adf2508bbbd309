"""Whether new tests check the lines that they newly run: they must notice faults put there."""

from collections.abc import Mapping, Sequence

from corpus.scorers.shared.harness import cut, run_harness
from corpus.scorers.shared.suite import order_for
from corpus.target import ScoreConfig
from quarantine.snapshot import Snapshot
from sandbox.sandbox import Sandbox

_MUTANTS = 9
_RULE = "“New tests check what they run” does not hold"


def unchecked(
    config: ScoreConfig,
    snapshot: Snapshot,
    sandbox: Sandbox,
    lines: Mapping[str, Sequence[int]],
    *,
    only: Sequence[str],
    seconds: float,
) -> str | None:
    """An objection, unless they catch a third of a sample. `seconds` is ample for one run."""
    order = order_for(config, only) | {"timeout": seconds, "lines": lines}
    replies = run_harness(
        "mutants",
        order | {"seed": snapshot.hash, "most": _MUTANTS},
        snapshot,
        sandbox,
        seconds=max(config.batch_timeout, (_MUTANTS + 1) * seconds),
        subject="the test suite",
        uses=["suite"],
    )
    if replies.broken:
        return f"{_RULE}: with faults put into the source, {replies.broken}."
    caught = 0
    missed: list[str] = []
    unclear: list[str] = []
    for reply in replies.lines:
        match reply:
            case ["idle"]:
                return f"{_RULE}: the newly covered lines only import and define."
            case ["mutant", _, _, _, "caught"]:
                caught += 1
            case ["mutant", str(path), int(line), str(words), fate]:
                told = cut(f"- {path}, line {line}: no assertion fails if {words}", 300)
                (missed if fate == "missed" else unclear).append(told)
    uncaught = missed if caught else missed + unclear
    if 2 * caught >= len(uncaught):
        return None
    count = f"they catch {caught} of {caught + len(uncaught)} faults put into newly covered lines"
    return "\n".join([f"{_RULE}: {count}.", *uncaught[:_MUTANTS]])
