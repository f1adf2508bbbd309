"""An existing test that the change rewrote or removed: either of the two may be the wrong one."""

from collections.abc import Iterator

from corpus.check import Finding, ScoredChange
from corpus.scorers.shared.rewritten import edits_of, inline_edits
from corpus.scorers.shared.suite import file_of, function_of
from corpus.text import count, some

_LINES = 60
_SIGNS = {"added": "+", "removed": "-", "same": " "}


def check(change: ScoredChange) -> Iterator[Finding]:
    tested = {one.case.group or "" for one in change.after.visible.observations}
    if paths := inline_edits(change.base, change.candidate, tested):
        yield Finding(
            title=f"It changes tests that live in the source, in {some(paths)}.",
            text="Those tests ran as the change has them. Check that none of them asks for less.",
            verdict="mixed",
        )
    outdated = list(dict.fromkeys(map(function_of, change.after.visible.rewritten)))
    tests = list(dict.fromkeys([*outdated, *edits_of(change.base, change.candidate).rewritten]))
    if not tests:
        return
    hunks = (h for file in change.files if file.path in map(file_of, tests) for h in file.hunks)
    edits = (hunk for hunk in hunks if any(line.kind == "removed" for line in hunk) or outdated)
    lines = [_SIGNS[line.kind] + line.text.rstrip() for hunk in edits for line in hunk]
    failing = f"In its old form, {some(outdated)} now fails. " if outdated else ""
    yield Finding(
        title=f"It rewrites or removes {count(len(tests), 'existing test')}: {some(tests)}.",
        text=f"{failing}Decide whether the test was outdated, or the change is wrong.",
        code="\n".join(line[:200] for line in lines[:_LINES]),
        verdict="mixed",
    )
