"""A cases file as a corpus."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from corpus.casefiles.columns import Columns
from corpus.casefiles.grid import is_table
from corpus.casefiles.json_rows import json_rows
from corpus.casefiles.rows import EXAMPLE
from corpus.casefiles.signature import Signature
from corpus.casefiles.table_rows import table_rows
from corpus.casefiles.values import canonical
from corpus.cases import Case, Corpus, Split
from corpus.errors import BadLine, CorpusError, naming_lines_of
from corpus.target import ScoreConfig
from corpus.text import read_bytes


def read_cases_file(path: Path, remedy: str) -> bytes:
    return read_bytes(path, remedy, if_large="Keep fewer cases.")


def parse_cases(
    data: bytes, name: str, config: ScoreConfig | None = None, signature: Signature | None = None
) -> Corpus:
    """Expected cells stay untyped until `coerce.result`. Raises CorpusError that names the line."""
    config = config or ScoreConfig(entry="any:function")
    columns = Columns(config, signature or Signature())
    with naming_lines_of(name):
        table = is_table(data, name)
        rows = table_rows(data, name, config, columns.lacks) if table else json_rows(data, name)
        cases = _consistent(columns.case(line, row) for line, row in rows)
    if not cases:
        raise CorpusError(f"{name} has no cases.", "Add one on each row." if table else EXAMPLE)
    return Corpus(cases, name)


def _consistent(found: Iterable[tuple[Case, bool]]) -> list[Case]:
    cases: list[Case] = []
    lines_by_id: dict[str, int] = {}
    firsts: dict[str, Case] = {}
    sides: dict[str, tuple[Split, int]] = {}
    followers: list[tuple[int, str]] = []
    for case, has_side in found:
        line, inputs = case.line, canonical(case.args)
        if lines_by_id.get(case.id) == line:  # JSON can be written on one line
            case = replace(case, id=f"{case.id}, case {len(cases) + 1}")
        if (other := lines_by_id.setdefault(case.id, line)) != line:
            raise BadLine(line, f"line {other} has the id {case.id!r} too", "Rename one of them.")
        if (first := firsts.setdefault(inputs, case)) is not case and _differ(first, case):
            problem = f"line {first.line} has the same input and another answer"
            raise BadLine(line, problem, "Correct or remove one of them.")
        if has_side and (side := sides.setdefault(inputs, (case.split, line)))[0] != case.split:
            problem = f"line {side[1]} has the same input on the {side[0]} side"
            raise BadLine(line, problem, "Put both on one side, or remove one.")
        if not has_side:
            followers.append((len(cases), inputs))
        cases.append(case)
    for place, inputs in followers:
        if inputs in sides:  # a duplicate follows the twin whose side was chosen
            cases[place] = replace(cases[place], split=sides[inputs][0])
    return cases


def _differ(*twins: Case) -> bool:
    return len({canonical([case.expected, case.raises, case.exit_code]) for case in twins}) > 1
