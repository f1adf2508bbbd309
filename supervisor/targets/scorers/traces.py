"""What ZenCode did on the visible tasks that it failed, for the model that improves it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Any

from corpus.scorer import Observation
from corpus.text import count

_LONGEST_STEP, _LONGEST_TRACE = 500, 2400  # characters
_LABELS = {"message": "task", "reply": "model", "write": "wrote", "run": "ran"}


@dataclass
class Trace:
    """A transcript in a few lines."""

    steps: list[str] = field(default_factory=list)

    def record(self, kind: str, text: str, **details: Any) -> None:
        label = _LABELS.get(kind, kind)
        if reply := details.get("reply"):
            calls = "".join(f"\n{one['name']}({one['arguments']})" for one in reply["calls"])
            label += ", cut off and so withheld" * reply["cut_off"]
            text += calls
        text += f"\n{details['output']}" if "output" in details else ""
        self.steps.append(f"[{label}] {_cut(text.strip(), _LONGEST_STEP)}")

    def record_files(self, files: Mapping[str, str]) -> None:
        self.record("files", "\n".join(f"# {path}\n{text}" for path, text in files.items()))

    def __str__(self) -> str:
        return _cut("\n".join(self.steps), _LONGEST_TRACE)


def grouped(failures: Sequence[Observation], most: int) -> str:
    """By how they failed, the commonest way first, with `most` traces of unlike tasks."""
    ways: dict[str, list[Observation]] = {}
    kinds: dict[tuple[str, str | None], list[Observation]] = {}
    for one in failures:
        ways.setdefault(way := one.outcome.partition(" (")[0], []).append(one)
        kinds.setdefault((way, one.case.group), []).append(one)
    in_turn = chain.from_iterable(zip_longest(*sorted(kinds.values(), key=len, reverse=True)))
    shown = {one.case.id for one in list(filter(None, in_turn))[:most]}
    parts = []
    for way, found in sorted(ways.items(), key=lambda item: -len(item[1])):
        groups = Counter(one.case.group for one in found if one.case.group).most_common()
        where = ", ".join(f"{number} {group}" for group, number in groups)
        parts.append(f"## In {count(len(found), 'task')} it {way}{where and f' ({where})'}")
        parts += [f"### {one.case.id}\n{one.details}" for one in found if one.case.id in shown]
    return "\n\n".join(parts)


def _cut(text: str, most: int) -> str:
    """The end stays, since that is where it went wrong."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]}\n[...]\n{text[-most // 3 :]}"
