"""What the generations of ZenCode in this home came to, with the configured scoring model.

- `curve` reads each Apply that stands.
- `outside` runs the first and the last version on tasks that no generation saw.
- `without_model` runs the last version on the hidden tasks, with a model that only says "Done."
- `unchanged` submits the shipped ZenCode with a comment added, in a home of its own.

`outside` and `unchanged` go on where they stopped.
"""

import argparse
import json
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from corpus.stats.chance import sign_test
from corpus.stats.comparison import Comparison
from quarantine.snapshot import File
from supervisor.candidates.create import create_candidate
from supervisor.candidates.score import score_candidate
from supervisor.candidates.status import standing_applies
from supervisor.cli.terminal import command
from supervisor.cycles.plan import attempts_of
from supervisor.cycles.search import tokens_of
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Scoring
from supervisor.targets.evaluator import evaluator_for
from supervisor.targets.registry import find_target
from supervisor.targets.scorers.agent import AgentScorer, _Taciturn
from supervisor.targets.state import current_state
from tests.benchmarks import RESULTS
from tests.benchmarks.generations.outside import outside_cases

_AT_A_TIME = 32  # outside tasks, after which their results are kept
_LONGEST_OUTSIDE_REPLY = 512  # tokens; these functions have long docstrings


def applied(home):
    """The verdicts that they were applied on, oldest first."""
    if not (decisions := standing_applies(home, "zencode", 1000)):
        sys.exit("This home has no applied generation of ZenCode. Run `coldframe cycle zencode`.")
    return [home.get(Scoring, decision.scoring) for decision in reversed(decisions)]


def curve(home, *_):
    def version(snapshot, counts):
        files = home.blobs.get_snapshot(snapshot).files
        lines = len(files["main.py"].data.splitlines())
        return counts.model_dump() | {"lines": lines}

    rows = []
    for scoring in applied(home):
        evidence, cycle = evidence_of(scoring), home.get(Candidate, scoring.candidate).run
        attempts = attempts_of(home, cycle) if cycle else []
        rows.append(
            {
                "verdict": evidence.verdict,
                "headline": evidence.reasons[0],
                "before": version(scoring.base, evidence.base),
                "after": version(evidence.snapshot, evidence.score),
                "tokens": tokens_of(attempts),
            }
        )
    yield rows


def outside(home, terminal, asked, _):
    scorings, cases = applied(home), outside_cases(asked.sample)
    hashes = scorings[0].base, evidence_of(scorings[-1]).snapshot
    with evaluator_for(home, current_state(home, find_target(home, "zencode")), terminal) as found:
        scorer = found.visible.scorer
        config = scorer.config.model_copy(update={"max_tokens": _LONGEST_OUTSIDE_REPLY})
        scorer, versions = replace(scorer, config=config), map(home.blobs.get_snapshot, hashes)
        first, last = versions
        for end in range(_AT_A_TIME, len(cases) + _AT_A_TIME, _AT_A_TIME):
            before, after = (scorer.recall(version, cases[:end]) for version in (first, last))
            moved = Comparison.between(before, after)
            fixed, broken = len(moved.fixed), len(moved.broken)
            counts = {"tasks": after.total, "first": before.passed, "last": after.passed}
            yield counts | {"fixed": fixed, "broken": broken, "chance": sign_test(fixed, broken)}


def without_model(home, terminal, *_):
    last = home.blobs.get_snapshot(evidence_of(applied(home)[-1]).snapshot)
    with (
        evaluator_for(home, current_state(home, find_target(home, "zencode")), terminal) as found,
        patch.object(AgentScorer, "_open", lambda _: _Taciturn()),
    ):
        batch = found.visible.scorer.observe(last, found.corpus.hidden)
    yield {"passed": batch.passed, "total": batch.total}


def unchanged(home, terminal, asked, rows):
    """A run scores the base once. One that goes on meets the bar of a first scoring again."""
    rows = list(rows or [])
    limit = current_state(home, find_target(home, "zencode")).target.score.max_tokens
    with (
        tempfile.TemporaryDirectory(prefix="coldframe-unchanged-") as scratch,
        closing(Home(home.settings.model_copy(update={"home": Path(scratch)}))) as own,
    ):
        state = current_state(own, find_target(own, "zencode"))
        state = replace(
            state, config=state.config + (b"max_tokens = %d\n" % limit if limit else b"")
        )
        with evaluator_for(own, state, terminal) as evaluator:
            while len(rows) < asked.times:
                code = state.base.files["main.py"].data + b"\n# %d\n" % len(rows)
                same = state.base.changed({"main.py": File(code)})
                candidate = create_candidate(own, "zencode", state.base, same, "The benchmark")
                score_candidate(own, evaluator, candidate, progress=terminal)
                evidence = evidence_of(newest_scoring(own, candidate.id))
                rows.append({"verdict": evidence.verdict, "reasons": evidence.reasons[:3]})
                yield rows


def main():
    parts = {part.__name__: part for part in (curve, outside, without_model, unchanged)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--sample", type=int, default=64, help="how many outside tasks")
    parser.add_argument("--times", type=int, default=20, help="submissions of the unchanged agent")
    parser.add_argument("--results", type=Path, default=RESULTS / "generations.json")
    asked = parser.parse_args()

    def kept():
        return json.loads(asked.results.read_text()) if asked.results.exists() else {}

    with command() as (home, terminal):
        for name in asked.only:
            for found in parts[name](home, terminal, asked, kept().get(name)):
                asked.results.write_text(json.dumps(kept() | {name: found}, indent=1) + "\n")
    print(json.dumps(kept(), indent=1))


if __name__ == "__main__":
    main()
