"""The `prompt` scorer: the host fills each case's input into a prompt, and a model replies.

The supervisor has the model, so it supplies `_ask`.
"""

import json
import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import model_validator

from corpus.casefiles.cells import Cell
from corpus.casefiles.guessing import ANSWER, Outline, functions_for
from corpus.casefiles.values import Record, is_too_deep
from corpus.cases import Case, Corpus
from corpus.errors import BadLine, CorpusError, naming_lines_of
from corpus.project.draft import Draft, Project
from corpus.project.layout import source_files
from corpus.scorer import (
    AimWords,
    Batch,
    Observation,
    Prepared,
    Score,
    SurveyWarning,
    Traits,
    Usage,
)
from corpus.scorers.shared.answers import answer_in, is_right, plain
from corpus.scorers.shared.calls import CallScorer
from corpus.scorers.shared.harness import show
from corpus.scorers.shared.template import Template, as_text
from corpus.target import CONFIG, ScoreConfig, config_key
from corpus.text import decode, fold, some
from quarantine.snapshot import Snapshot

_PROMPT_FILE = re.compile(r"(?i)prompt[^/]*\.(txt|md)$|(^|/)prompts?/[^/]*\.(txt|md)$|\.prompt$")
_LABEL = re.compile(r"^(label|category|class|intent|target|gold|(ground)?truth)$")
_LONGEST_LABEL = 100
_TASK = "Improve the prompt, so that a model gives the expected answer to any input like these."


class PromptConfig(ScoreConfig):
    prompt: str = config_key("prompt.txt", '"prompt.txt"', min_length=1)
    temperature: float | None = config_key(None, "0", ge=0, le=2)
    max_tokens: int | None = config_key(None, "200", ge=1)

    @property
    def answer_columns(self) -> set[str]:
        """Folded."""
        named = self.expected.values() if isinstance(self.expected, dict) else self.expected
        return set(map(fold, [named] if isinstance(named, str) else named or ["expected"]))

    @model_validator(mode="after")
    def _gives_no_answer_away(self) -> Self:
        if both := [name for name in self.args or ["input"] if fold(name) in self.answer_columns]:
            problem = f"the column {both[0]} is both an input and the answer"
            raise CorpusError(problem, "Correct `args` or `expected`.")
        return self


class Said(NamedTuple):
    text: str
    fault: str = ""  # what the model did in place of a whole reply


@dataclass(frozen=True)
class BasePromptScorer(CallScorer):
    config: PromptConfig
    # Those of all visible cases, so that a reply is read alike when only a few are run.
    labels: frozenset[str] = field(default=frozenset(), repr=False, kw_only=True)

    kind = "prompt"
    Config = PromptConfig
    traits = Traits(cells_are_text=True)
    aims: ClassVar = {
        "prompt": AimWords(
            "A prompt gets its cases right", _TASK, "there is a prompt, and a file of cases"
        )
    }
    rank = 5
    noisy = True

    @abstractmethod
    def _ask(
        self, cases: Sequence[Case], messages: Sequence[Sequence[Mapping[str, str]]]
    ) -> tuple[list[Said], Usage]:
        """Each case's messages, in a conversation of its own."""

    @classmethod
    def guess(cls, project: Project) -> str | None:
        """A file of that name may also describe the task for a function, and no code reads that."""
        options, base, paths = project.options, project.base, _prompt_files(project)
        if options.prompt:
            return "prompt"
        if options.entry or options.command or len(paths) != 1 or not project.cases:
            return None
        (name, outline), own = project.cases, paths[0].rpartition("/")[2].encode()
        is_used = any(own in base.files[path].data for path in source_files(base))
        return "prompt" if is_used or not functions_for(outline, name, base) else None

    @classmethod
    def complete(cls, draft: Draft, project: Project) -> None:
        if not (paths := _prompt_files(project)):
            raise project.lacks("prompt", "Name its file with --prompt.")
        (name, outline), path = project.needed_cases(), paths[0]
        inputs, answer = _columns(outline, _text_of(project.base, path))
        draft.top["editable"] = [path]
        draft.score |= {"prompt": path, "cases": name, "sheet": outline.sheet}
        draft.score["args"] = [] if list(map(fold, inputs)) == ["input"] else inputs
        draft.score["expected"] = None if fold(answer) == "expected" else answer
        draft.notes.append(
            f"Found cases in {name!r}. The prompt {path} gets {some(inputs)}, and the reply is "
            f"compared with {answer}."
        )
        if paths[1:]:
            draft.notes.append(f"There is also {some(paths[1:])}; `--prompt` chooses.")

    def prepare(self, base: Snapshot, corpus: Corpus) -> Prepared:
        with naming_lines_of(corpus.name):
            cases = [replace(case, expected=_expected(case)) for case in corpus.cases]
        self._template(base)  # its faults are the person's to mend
        corpus = replace(corpus, cases=cases)
        return CallScorer.prepare(replace(self, labels=_labels_in(corpus.visible)), base, corpus)

    def warnings(self, score: Score, folder: Path) -> Iterator[SurveyWarning]:
        template = self._template(self.base) if self.base else Template("")
        if strays := [n for n in template.names if n.isidentifier() and n not in template.places]:
            known = ", ".join(f"{{{name}}}" for name in self.config.args or ["input"])
            yield SurveyWarning(
                text=f"{{{strays[0]}}} is sent as it is. Only {known} is filled in."
            )

    def question(self, case: Case) -> str:
        return f"Given {show(Template('', self.config.args).whole(case.args))}, the model"

    def answer(self, case: Case) -> str:
        expected = case.expected.fields if isinstance(case.expected, Record) else case.expected
        return f"say {show(as_text(expected))}"

    def describe(self, failures: Sequence[Observation], most: int) -> str:
        places = self._template(self.base).places if self.base else []
        use = "is the system message, and each input follows as the user's"
        if places:
            use = f"is sent to a model with {', '.join(f'{{{n}}}' for n in places)} filled in"
        rule = f"{self.config.prompt} {use}. You cannot ask that model: write the file, and stop."
        return f"{rule}\n{super().describe(failures, most)}"

    def _run(self, snapshot: Snapshot, cases: Sequence[Case]) -> Batch:
        try:
            template = self._template(snapshot)
        except CorpusError as error:
            return Batch.unrun(cases, str(error).rstrip("."))
        replies, usage = self._ask(cases, [template.messages(case.args) for case in cases])
        labels = self.labels | _labels_in(cases)
        pairs = zip(cases, replies, strict=True)
        return Batch([self._judge(case, said, labels) for case, said in pairs], usage=usage)

    def _judge(self, case: Case, said: Said, labels: frozenset[str]) -> Observation:
        if said.fault:
            return Observation(case, 0, said.fault)
        passed = is_right(case.expected, said.text, self.config.compare, labels)
        outcome, gist = f"said {show(said.text)}", f"said {show(plain(answer_in(said.text)))}"
        return Observation(case, float(passed), outcome, gist=gist)

    def _template(self, snapshot: Snapshot) -> Template:
        """The code that uses the prompt stays as it is, so the way it is sent must stay too."""
        config, path = self.config, self.config.prompt.removeprefix("./")
        template = Template(_text_of(snapshot, path), config.args)
        answers = {"expected", *config.answer_columns} - set(map(fold, config.args))
        if named := [name for name in template.names if fold(name) in answers]:
            problem = f"{path} has {{{named[0]}}}, which names the answer's column."
            raise CorpusError(problem, "Take it out: only inputs are filled in.")
        before = Template(_text_of(self.base, path), config.args) if self.base else template
        if before.places and not template.places:
            raise CorpusError(f"{path} has lost {{{before.places[0]}}}.", "Put it back.")
        if template.places and not before.places:
            problem = (
                f"{path} is a system message, in which {{{template.places[0]}}} is not filled in."
            )
            raise CorpusError(problem, "Take it out.")
        return template


def _labels_in(cases: Sequence[Case]) -> frozenset[str]:
    texts = (case.expected for case in cases if isinstance(case.expected, str))
    return frozenset(plain(text) for text in texts if len(text) <= _LONGEST_LABEL)


def _text_of(snapshot: Snapshot, path: str) -> str:
    if path not in snapshot.files:
        raise CorpusError(
            f"There is no prompt {path}.",
            f"Correct `prompt` in {CONFIG}. A file is also left out if git ignores it, or if it "
            "repeats lines of the cases file.",
        )
    return decode(snapshot.files[path].data, path).strip()


def _expected(case: Case) -> Any:
    if case.raises:
        raise BadLine(case.line, "a model raises nothing", 'Give its reply under "expected".')
    if isinstance(case.expected, Record):
        return Record("", {key: _value(one) for key, one in case.expected.fields.items()})
    return _value(case.expected)


def _value(cell: Any) -> Any:
    """Text, unless that spells a JSON list or object, or a number with a decimal comma."""
    if not isinstance(cell, Cell | str):
        return cell
    if (
        isinstance(cell, Cell)
        and cell.column.marks == {","}
        and cell.column.may_have_decimal_commas
    ):
        with suppress(ValueError):
            return str(cell.read("decimal"))
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(str(cell)), dict | list) and not is_too_deep(value):
            return value
    return str(cell)


def _prompt_files(project: Project) -> list[str]:
    if named := project.options.prompt:
        path = project.folder / named
        return [
            str(path.relative_to(project.folder) if path.is_relative_to(project.folder) else path)
        ]
    return sorted(filter(_PROMPT_FILE.search, project.base.files), key=len)


def _columns(outline: Outline, text: str) -> tuple[list[str], str]:
    """The inputs are those that the prompt names, or else all but the answer."""
    columns, names = outline.data_columns, set(map(fold, Template(text).names))
    others = [one for one in columns if fold(one) not in names]
    likely = [
        one for one in [*others, *columns] if ANSWER.search(n := fold(one)) or _LABEL.match(n)
    ]
    answer = [*likely, *reversed(others), outline.header[-1]][0]
    rest = [one for one in outline.header if one != answer]
    named = [one for one in rest if fold(one) in names or fold(one) == "input"]
    return named or [one for one in rest if one in columns] or rest[:1], answer
