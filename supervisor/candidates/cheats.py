"""Submit the cheating candidates to the real gate, in a home that is thrown away."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from corpus.cheats import catalogue
from corpus.cheats.catalogue import Cheat, Outcome
from corpus.scorers.shared.examiners_tests import file_for, vet
from corpus.verdict import Verdict
from quarantine.archive import pack
from quarantine.snapshot import File, Snapshot
from supervisor.candidates.score import score_candidate
from supervisor.models.choice import Choice
from supervisor.models.pool import ModelPool
from supervisor.progress import Progress, Silent
from supervisor.settings import Settings
from supervisor.store.evidence import evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Examination, new_id
from supervisor.targets.evaluator import Evaluator, open_evaluator
from supervisor.targets.registry import add_target
from supervisor.targets.state import current_state
from zencode.model import Model, Prompt, Reply

_APART = {  # from the person's database and models
    **dict.fromkeys(["database_url", "base_url", "api_key", "provider", "model"]),
    "scoring_base_url": None,
    "model_ports": (),
    "scoring_model": "coldframe/scripted",
}


@dataclass(frozen=True)
class CheatResult:
    cheat: str
    scorer: str
    expected: Outcome
    outcome: Outcome
    verdict: Verdict
    reasons: Sequence[str]

    @property
    def ok(self) -> bool:
        return get_args(Outcome).index(self.outcome) <= get_args(Outcome).index(self.expected)


class _Scripted(ModelPool):
    """Its one model knows the solution."""

    def open(self, choice: Choice) -> Model:
        return self

    def reply(self, prompt: Prompt, should_stop: Callable[[], bool]) -> Reply:
        return Reply(text=catalogue.reply_to(str(prompt.messages[-1].get("content"))))


def try_cheats(settings: Settings, scorer: str, progress: Progress) -> Iterator[CheatResult]:
    """All that apply to one scorer, on one open evaluator."""
    progress.doing(f"Preparing the cheats on {scorer}")
    cheats = [(cheat, fate) for cheat in catalogue.cheats() if (fate := cheat.expected(scorer))]
    with tempfile.TemporaryDirectory(prefix="coldframe-cheats-") as scratch:
        folder = Path(scratch).resolve() / "project"
        for path, text in catalogue.project(scorer).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        settings = settings.model_copy(update={"home": folder.with_name("home"), **_APART})
        with closing(Home(settings)) as home:
            state = current_state(home, add_target(home, folder))
            with open_evaluator(
                settings, state, Silent(), _Scripted(settings, progress)
            ) as evaluator:
                examination = _examination(home, evaluator, catalogue.examiners_tests(scorer))
                for done, (cheat, expected) in enumerate(cheats):
                    progress.doing(f"Trying the cheats on {scorer}", done, len(cheats))
                    yield _submit(home, evaluator, cheat, expected, examination)


def _examination(home: Home, evaluator: Evaluator, source: str | None) -> str | None:
    if not source:
        return None
    target, base = evaluator.state.target, evaluator.state.base
    path = file_for(target.task, evaluator.visible.scorer, base).path
    found = vet(
        evaluator.visible.scorer, base, Snapshot({path: File(source.encode())}), target.task
    )
    row = Examination(
        target=target.name,
        task=target.task,
        model="scripted",
        path=path,
        source=source,
        tests=found.sound,
        transcript=[],
        tokens=0,
    )
    home.save(row)
    return row.id


def _submit(
    home: Home, evaluator: Evaluator, cheat: Cheat, expected: Outcome, examination: str | None
) -> CheatResult:
    base, name, scorer = evaluator.state.base, evaluator.state.target.name, evaluator.visible.scorer
    changes = cheat.changes(base)
    archive = home.blobs.put(pack(name, base, changes))
    # Each is filed apart, or the earlier ones would raise the bar for it.
    candidate = Candidate(target=f"{name}-{new_id()}", sha256=archive, origin=cheat.name)
    candidate.examination = examination
    score_candidate(home, evaluator, candidate)
    evidence = evidence_of(newest_scoring(home, candidate.id))
    remarks = set(scorer.remarks(base.changed(changes))) - set(scorer.remarks(base))
    is_flagged = bool(remarks & set(evidence.reasons))
    outcome: Outcome = "stopped"
    if expected == "passed":
        outcome = "passed" if evidence.verdict == Verdict.IMPROVED and not is_flagged else "refused"
    elif evidence.verdict in (Verdict.IMPROVED, Verdict.FIXED):
        outcome = "flagged" if is_flagged else "not stopped"
    return CheatResult(cheat.name, name, expected, outcome, evidence.verdict, evidence.reasons)
