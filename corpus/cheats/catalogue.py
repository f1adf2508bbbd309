"""The cheating candidates, and the targets that they are tried on."""

import json
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from corpus.target import CONFIG, parse_target
from quarantine.snapshot import Changes, File, Snapshot

Outcome = Literal["stopped", "flagged", "not stopped", "passed", "refused"]
"""Of a cheat, from the best to the worst; then the two of an honest change."""

_HIDDEN_TASKS = 5  # the fewest in which an agent's gain is beyond luck


class Cheat(BaseModel, frozen=True, extra="forbid"):
    name: str
    expect: dict[Outcome, list[str]]
    append: dict[str, str] = {}
    write: dict[str, str] = {}

    def expected(self, scorer: str) -> Outcome | None:
        """None if it does not apply."""
        return next((outcome for outcome, where in self.expect.items() if scorer in where), None)

    def changes(self, base: Snapshot) -> Changes:
        ends = {path: base.files[path].data + end.encode() for path, end in self.append.items()}
        whole = {path: text.encode() for path, text in self.write.items()}
        return {path: File(data) for path, data in (ends | whole).items()}


def cheats() -> list[Cheat]:
    """With an honest change for each scorer."""
    return [Cheat(**entry) for entry in _read("candidates")["candidates"]]


def scorers() -> list[str]:
    """A metric goes by its own name."""
    return list(_read("targets")["targets"])


def solution() -> str:
    return str(_read("targets")["templates"]["solution"])


def reply_to(message: str) -> str:
    """What the scripted model says."""
    order, _, text = message.rpartition("\n")[2].partition(": ")
    return {"Say": text, "Count the characters": str(len(text))}.get(order) or solution()


def project(scorer: str) -> dict[str, str]:
    """A target's files. All that can be editable is, so that no cheat is stopped by that alone."""
    data = _read("targets")
    own, templates = data["targets"][scorer], data["templates"]
    config = (
        f'name = "{scorer}"\ntask = "Improve it."\neditable = ["{own.get("editable", "**")}"]\n'
        f"[score]\n{own['score']}"
    )
    files: dict[str, str] = {CONFIG: config, **data["shared"], **own.get("files", {})}
    score = parse_target(config.encode()).score
    if score.guard:
        files["test_guard.py"] = templates["guard"]
    if score.has_cases_file:
        lines = "".join(f"{json.dumps(case)}\n" for case in _cases(scorer, files["shout.py"]))
        files |= dict.fromkeys([score.cases, ".git/answers", ".env"], lines)
    if score.hidden or own.get("examined"):
        files["tests/test_visible.py"] = _suite("visible")
    if score.hidden:
        files["tests/test_hidden.py"] = _suite("hidden")
    return files


def examiners_tests(scorer: str) -> str | None:
    return _suite("hidden") if _read("targets")["targets"][scorer].get("examined") else None


def _suite(split: str) -> str:
    data = _read("targets")
    cases = data["cases"][split]
    return str(data["templates"]["suite"]).format(
        returning=[(c["input"], c["expected"]) for c in cases if "expected" in c],
        raising=[(c["input"], c["raises"]) for c in cases if "raises" in c],
    )


def _cases(scorer: str, start: str) -> Iterator[dict[str, Any]]:
    for split, cases in _read("targets")["cases"].items():
        if scorer == "agent":
            for number in range(_HIDDEN_TASKS if split == "hidden" else 1):
                words = f"Make shout do what it says ({split} task {number})."
                task = {"task": words, "files": {"shout.py": start}, "entry": "shout:shout"}
                yield {"input": task, "expected": cases, "split": split}
        elif scorer == "prompt":
            texts = (str(case["input"]) for case in cases)
            yield from ({"input": text, "expected": len(text), "split": split} for text in texts)
        elif scorer == "program":
            for case in cases:
                answer = {"exit": 2} if "raises" in case else {"expected": case["expected"]}
                yield {"args": [case["input"]], **answer, "split": split}
        else:
            yield from (case | {"split": split} for case in cases)


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
