"""A candidate as plain data, for Python."""

from dataclasses import dataclass

from supervisor.candidates.export import export
from supervisor.store.evidence import Evidence, evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate


@dataclass(frozen=True)
class CandidateSummary:
    id: str
    target: str
    sha256: str
    state: str  # waiting, applied, undone, rejected or carried
    verdict: str
    reasons: list[str]  # the first is the headline
    patch: str  # empty if the archive failed its checks
    replay: bool  # the model's replies were recorded earlier
    evidence: Evidence  # it holds hidden cases, so no model at work on a change may read it


def summary_of_candidate(home: Home, candidate: Candidate) -> CandidateSummary:
    evidence = evidence_of(newest_scoring(home, candidate.id))
    patch = b"" if candidate.verdict == "rejected" else export(home, candidate, ".patch")
    return CandidateSummary(
        **candidate.model_dump(include={"id", "target", "sha256", "state", "verdict", "replay"}),
        reasons=evidence.reasons,
        patch=patch.decode(errors="surrogateescape"),
        evidence=evidence,
    )
