"""The keys of the `agent` scorer. It needs a model, so the supervisor has the rest of it."""

from corpus.scorer import Scorer
from corpus.target import FILE_KEYS, ScoreConfig, config_key


class AgentConfig(ScoreConfig):
    takes = FILE_KEYS | {"entry"}

    max_tokens: int | None = config_key(None, "300", ge=1)


class BaseAgentScorer(Scorer):
    kind = "agent"
    Config = AgentConfig
    rank = 60
    noisy = True
