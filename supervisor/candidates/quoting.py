"""Keep the hidden cases that a candidate's page shows out of a note that a model will read."""

import re

from corpus.cases import Split
from corpus.examined import Examined
from corpus.stats.measurement import Measurement
from corpus.stats.reruns import Rerunner
from supervisor.errors import FieldError
from supervisor.store.evidence import Evidence
from supervisor.targets.state import TargetState

_PARTS = re.compile(r"""'([^']+)'|"([^"]+)"|::(\w+)|(\[[^][]+])""")
_SHORTEST = 6  # a shorter value may be in a note by chance
_FEWEST_DIGITS = 4
_MOST_PATHS = 100


def hidden_quote(note: str, evidence: Evidence) -> str | None:
    """The longest id, input, answer or output in `note` that only a hidden case has."""
    secrets = _phrases(evidence, "hidden") - _phrases(evidence, "visible")
    secrets |= {phrase for finding in evidence.findings for phrase in finding.hidden if phrase}
    secrets |= set(evidence.twin_phrases)
    secrets |= _examiners_phrases(evidence.examined) if evidence.examined else set()
    return max((phrase for phrase in sorted(secrets) if phrase in note), key=len, default=None)


def refuse_quote(note: str, evidence: Evidence) -> None:
    if quote := hidden_quote(note, evidence):
        raise FieldError(
            "note",
            f"Nothing was done: the note quotes a hidden case, in `{quote}`.",
            "The model will read it, so say what is wrong in general words.",
        )


def twin_phrases(state: TargetState, rerunner: Rerunner) -> list[str]:
    """What the page of a metric's candidate shows of its hidden twin."""
    score = state.target.score
    if not score.hidden_command:
        return []
    error = (rerunner.after.hidden.broken or "").partition("): ")[2]
    found = {score.hidden_command, *score.hidden, *map(str.strip, error.splitlines())}
    found |= {*list(state.hidden_files.files)[:_MOST_PATHS]}
    found |= {"".join(part) for part in _PARTS.findall(error)}
    found = {one for one in found if len(one) >= _SHORTEST and one not in score.command}
    numbers = _numbers(rerunner.twin_measured) - _numbers(rerunner.measured)
    return sorted(found | {number for number in numbers if len(number) >= _FEWEST_DIGITS})


def _numbers(measured: Measurement | None) -> set[str]:
    if not measured:
        return set()
    plain = measured.gauge.model_copy(update={"unit": ""})
    return {plain.show(measured.base), plain.show(measured.value)}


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
