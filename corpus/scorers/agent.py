"""The keys of the `agent` scorer. It needs a model, so the supervisor has the rest of it."""

from corpus.scorer import Scorer
from corpus.target import FILE_KEYS, ScoreConfig


class AgentConfig(ScoreConfig):
    takes = FILE_KEYS | {"entry"}


class BaseAgentScorer(Scorer):
    kind = "agent"
    Config = AgentConfig
    rank = 60
    noisy = True
