"""What is measured with a tiny model, and what with a capable one."""

from dataclasses import dataclass

from tests.benchmarks.search.house_rules import HOUSE_RULES
from tests.benchmarks.search.targets import TEXTBOOK

TOOLS = {
    "coldframe": "Coldframe",
    "no-account": "Coldframe without the account",
    "our-prompt": "best-of-N with our prompt",
    "openevolve": "OpenEvolve",
    "best-of-n": "plain best-of-N",
    "gepa": "GEPA",
}


@dataclass(frozen=True)
class Suite:
    problems: list
    tools: tuple
    budget: int  # tokens a run
    seeds: tuple
    most_attempts: int
    longest_reply: int  # tokens
    failures_shown: int  # to a peer; Coldframe shows one to a tiny model, and ten to others

    @property
    def halves(self):
        return {
            "held out": [problem.name for problem in self.problems if not problem.tuning],
            "tuning": [problem.name for problem in self.problems if problem.tuning],
        }


_RIVALS = ("our-prompt", "openevolve")
TINY = Suite(TEXTBOOK, ("coldframe", *_RIVALS, "best-of-n", "gepa"), 5000, (1, 2, 3), 200, 300, 3)
# Its budget is about what OpenEvolve spends in eight attempts, so that each tool can use it up.
CAPABLE = Suite(HOUSE_RULES, ("coldframe", *_RIVALS), 14_000, (1,), 8, 4096, 10)
