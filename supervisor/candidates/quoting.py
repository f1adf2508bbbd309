"""Keep the hidden cases that a candidate's page shows out of a note that a model will read."""

import re

from corpus.cases import Split
from corpus.examined import Examined
from supervisor.errors import FieldError
from supervisor.store.evidence import Evidence

_PARTS = re.compile(r"""'([^']+)'|"([^"]+)"|::(\w+)|(\[[^][]+])""")
_SHORTEST = 6  # a shorter value may be in a note by chance


def hidden_quote(note: str, evidence: Evidence) -> str | None:
    """The longest id, input, answer or output in `note` that only a hidden case has."""
    secrets = _phrases(evidence, "hidden") - _phrases(evidence, "visible")
    secrets |= {phrase for finding in evidence.findings for phrase in finding.hidden if phrase}
    secrets |= _examiners_phrases(evidence.examined) if evidence.examined else set()
    return max((phrase for phrase in sorted(secrets) if phrase in note), key=len, default=None)


def refuse_quote(note: str, evidence: Evidence) -> None:
    if quote := hidden_quote(note, evidence):
        raise FieldError(
            "note",
            f"Nothing was done: the note quotes a hidden case, in `{quote}`.",
            "The model will read it, so say what is wrong in general words.",
        )


def _examiners_phrases(examined: Examined) -> set[str]:
    known = "\n".join([examined.task, *(test.code for test in examined.tests if test.revealed)])
    found = set()
    for test in examined.tests:
        found |= {test.function.rpartition("::")[2]}
        found |= {"".join(part) for part in _PARTS.findall(f"{test.id} {test.code} {test.outcome}")}
        checks = re.findall(r"(?m)^\s*assert (.*)", test.code)
        found |= {
            *checks,
            *(check.partition(" ==")[0] for check in checks if re.search(r"\(.+\)", check)),
        }
    return {phrase for phrase in found if len(phrase) >= _SHORTEST and phrase not in known}


def _phrases(evidence: Evidence, split: Split) -> set[str]:
    found = set()
    for case in (c for group in evidence.changed if group.split == split for c in group.cases):
        texts = case.id, case.question, case.answer, case.before, case.after
        found |= {case.id, case.question}
        found |= {"".join(part).strip() for text in texts for part in _PARTS.findall(text)}
    return {phrase for phrase in found if len(phrase) >= _SHORTEST}
