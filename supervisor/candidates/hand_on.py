"""Hand a candidate on: as a new git branch, and its evidence as Markdown for a pull request."""

import re
from collections.abc import Sequence
from pathlib import Path

from corpus.text import some
from corpus.verdict import Verdict
from quarantine.archive import unpack
from quarantine.git.branch import make_branch, unlike_head
from quarantine.git.checkout import find_checkout
from supervisor.errors import FieldError, SupervisorError
from supervisor.store.evidence import Evidence, evidence_of, newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Decision, Registration

_TITLE = 72


def to_branch(home: Home, candidate: Candidate, name: str = "") -> str:
    """Makes one new ref and nothing else, and gives its name."""
    if not Verdict(candidate.verdict).can_apply:
        raise SupervisorError(
            f"A {candidate.verdict} candidate gets no branch.", "Revise it first."
        )
    folder, name = (
        home.get(Registration, candidate.target).folder,
        name or f"coldframe/{candidate.id}",
    )
    checkout = find_checkout(Path(folder))
    if not (checkout and checkout.succeeds("rev-parse", "--verify", "HEAD")):
        raise SupervisorError(
            f"{folder} is no git checkout with a commit.", "Export a patch instead."
        )
    if checkout.succeeds("show-ref", "--verify", f"refs/heads/{name}"):
        raise FieldError("name", f"The branch {name} exists already.", "Choose another name.")
    scoring = newest_scoring(home, candidate.id)
    base, evidence = home.blobs.get_snapshot(scoring.base), evidence_of(scoring)
    if different := unlike_head(checkout, base, checkout.ignored()):
        raise SupervisorError(
            f"The source that it was scored on is not that of your last commit: {some(different)}.",
            "Commit those files, or put them aside and score the candidate again.",
        )
    lines = [_title(candidate, evidence), "", f"{evidence.verdict}: {evidence.reasons[0]}"]
    message = "\n".join([*lines, f"Archive SHA-256: {candidate.sha256}", ""])
    make_branch(checkout, name, base, unpack(home.blobs.get(candidate.sha256)).changes, message)
    home.save(Decision(candidate=candidate.id, scoring=scoring.id, action="branch", reason=name))
    return name


def markdown(candidate: Candidate, evidence: Evidence) -> str:
    """It names no hidden case of the target's own, since a pull request may be public."""
    parts = [f"## {_text(_title(candidate, evidence))}"]
    if examined := evidence.examined:
        parts.append("\n".join(f"> {_text(line)}" for line in examined.task.splitlines()))
    headline, *reasons = (_prose(reason) for reason in evidence.reasons)
    parts += [f"**{evidence.verdict}**: {headline}", "\n".join(f"- {one}" for one in reasons)]
    if examined and examined.tests:
        rows = [
            (
                _code(t.name),
                "fails" if t.failed_before else "passes",
                "passes" if t.passes else "fails",
                _text(t.dismissed),
            )
            for t in examined.tests
        ]
        parts.append(
            f"### Tests by an examiner that never saw the change ({_text(examined.model)})"
        )
        parts.append(_table(("Test", "Before", "After", "Dismissed because"), rows))
    if evidence.behaviour and (examples := evidence.behaviour.examples):
        calls = [tuple(map(_code, (one.call, one.before, one.after))) for one in examples]
        parts += ["### Calls that end differently", _table(("Call", "Before", "After"), calls)]
    parts.append(f"Scored by Coldframe. Archive SHA-256: `{candidate.sha256}`")
    return "\n\n".join(filter(None, parts)) + "\n"


def _title(candidate: Candidate, evidence: Evidence) -> str:
    words = evidence.examined.task if evidence.examined else f"Improve {candidate.target}"
    first = re.split(r"(?<=\.)\s|\n", words.strip().lstrip("# "))[0].rstrip(".")
    return first if len(first) <= _TITLE else f"{first[: _TITLE - 1]}…"


def _table(header: tuple[str, ...], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _prose(reason: str) -> str:
    parts = " ".join(reason.split()).split("`")
    return "".join(_code(part) if number % 2 else _text(part) for number, part in enumerate(parts))


def _text(words: str) -> str:
    """A model wrote some of it, so it may make no link, image or tag."""
    return re.sub(r"([\\`*_\[\]<>|])", r"\\\1", " ".join(words.split()))


def _code(words: str) -> str:
    return "`" + " ".join(words.replace("`", "'").replace("|", "\\|").splitlines()) + "`"
