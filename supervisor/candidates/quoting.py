"""Keep the hidden cases that a candidate's page shows out of a note that a model will read."""

import re

from corpus.cases import Split
from supervisor.store.evidence import Evidence

_PARTS = re.compile(r"""'([^']+)'|"([^"]+)"|::(\w+)|(\[[^][]+])""")
_SHORTEST = 6  # a shorter value may be in a note by chance


def hidden_quote(note: str, evidence: Evidence) -> str | None:
    """The longest id, input, answer or output in `note` that only a hidden case has."""
    secrets = _phrases(evidence, "hidden") - _phrases(evidence, "visible")
    secrets |= {phrase for finding in evidence.findings for phrase in finding.hidden if phrase}
    return max((phrase for phrase in sorted(secrets) if phrase in note), key=len, default=None)


def _phrases(evidence: Evidence, split: Split) -> set[str]:
    found = set()
    for case in (c for group in evidence.changed if group.split == split for c in group.cases):
        texts = case.id, case.question, case.answer, case.before, case.after
        found |= {case.id, case.question}
        found |= {"".join(part).strip() for text in texts for part in _PARTS.findall(text)}
    return {phrase for phrase in found if len(phrase) >= _SHORTEST}
