"""The part of the `prompt` scorer that asks the scoring model. No answer comes this far."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from corpus.cases import Case
from corpus.scorer import Batch, Usage
from corpus.scorers.prompt import BasePromptScorer, PromptConfig, Said
from quarantine.snapshot import Snapshot
from supervisor.targets.scorers.model import ModelScorer
from zencode.errors import PromptTooLong
from zencode.model import Model, Prompt


@dataclass(frozen=True)
class PromptScorer(BasePromptScorer, ModelScorer):
    """Every version gets the same seed for each case."""

    config: PromptConfig

    def remarks(self, snapshot: Snapshot) -> list[str]:
        return [*ModelScorer.remarks(self, snapshot), *super().remarks(snapshot)]

    def recall(self, snapshot: Snapshot, cases: Sequence[Case], afresh: bool = False) -> Batch:
        """What is kept has no regard to the base, which may be another one next time."""
        batch = self._recall(self._run, snapshot, cases, afresh)
        if self.base is None or snapshot == self.base or batch.broken:
            return batch
        before = self._recall(self._run, self.base, cases)
        return self._beside_base(self.base, before, snapshot, batch)

    def _ask(
        self, cases: Sequence[Case], messages: Sequence[Sequence[Mapping[str, str]]]
    ) -> tuple[list[Said], Usage]:
        model, config = self._open(), self.config
        seeds = (zlib.crc32((case.id + case.key).encode(), self.run) % 2**31 for case in cases)
        prompts = [
            Prompt(one, seed=seed, max_tokens=config.max_tokens, temperature=config.temperature)
            for one, seed in zip(messages, seeds, strict=True)
        ]
        doing = f"Asking the model the {cases[0].split} cases" if cases else ""
        results = self._side_by_side(lambda own, one: own._ask_one(model, one), prompts, doing)
        return [said for said, _ in results], sum((used for _, used in results), Usage())

    def _ask_one(self, model: Model, prompt: Prompt) -> tuple[Said, Usage]:
        try:
            reply = model.reply(prompt, self.sandbox.should_stop)
        except PromptTooLong:
            return Said("", "had no room for so long a prompt"), Usage()
        fault = f"was cut off after {reply.text[:200]!r}" if reply.cut_off else ""
        return Said(reply.text, fault), self._usage(reply)
