"""The case readers on generated files. Raise `max_examples` in a profile to fuzz them at length."""

import csv
import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.casefiles import coerce
from corpus.casefiles.columns import Columns
from corpus.casefiles.guessing import outline_of
from corpus.casefiles.reading import parse_cases
from corpus.casefiles.signature import Signature
from corpus.casefiles.values import Kind, canonical, to_wire
from corpus.errors import CorpusError, naming_lines_of
from corpus.target import ScoreConfig
from tests.support.project import workbook

KEYS = ["input", "args", "expected", "raises", "exit", "id", "split", "pinned", "group", "Input "]
AWKWARD = [
    *(
        "",
        " ",
        "hidden",
        "x",
        "TRUE",
        "None",
        "ValueError",
        "007",
        "1,234",
        "-",
        "1e999",
        "9" * 5000,
    ),
    *("1e99999999", "NaN", "01/02/2024", "31.02.2024", "00/00/0000", "2024-01-31T25:00", "12:30"),
    *("[1, 2]", "{1: 2}", "{[]}", "{1, 'a'}", "[1e999]", "P(x=1)", "f(**a)", "1j", "[" * 300),
    *("[" * 600 + "]" * 600, f"[0x{'f' * 5000}]", '="1"', "'a", '"', "\0", "a\nb", "²", "Total"),
]
TEXTS = st.sampled_from(AWKWARD) | st.text(max_size=8) | st.text("0123456789.,-+e/: ", max_size=10)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS | st.just("\ud800"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["$", "value", "a"]), inner, max_size=3)
    ),
    max_leaves=5,
)
KINDS = st.sampled_from(Kind.__args__)
CONFIGS = st.one_of(
    st.just(ScoreConfig(entry="m:f")),
    st.just(ScoreConfig(kind="program", command="cat")),
    st.builds(
        lambda a, b: ScoreConfig(entry="m:f", types={"input": a, "expected": b}), KINDS, KINDS
    ),
)
BOOK = workbook([["input", "expected"], [1.5, "=A2"], ["a", True]])


def read(data, name, config):
    """All that the host does with a file before and after its first container."""
    corpus = parse_cases(data, name, config)
    declared = Columns(config, Signature()).declared
    with naming_lines_of(name):
        answers = [coerce.result(case.expected, declared, {}, case.line) for case in corpus.cases]
    for case, answer in zip(corpus.cases, answers, strict=True):
        json.dumps(to_wire(case.args))
        f"{case.id} {case.group} {case.raises} {case.key} {case.args!r} {answer!r}".encode()
        canonical(answer)
    return corpus.cases, answers


def gives_cases_or_says_why(data, name, config):
    try:
        cases, _ = read(data, name, config)
    except CorpusError as error:
        told = str(error), error.remedy
    else:
        told = name, len({case.id for case in cases}) == len(cases) > 0
    assert name in told[0]
    assert told[1]
    with suppress(CorpusError):
        outline_of(data, name)


def as_table(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(0, 2))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(st.binary(max_size=3)) + data[start + draw(st.integers(0, 3)) :]
    return data


@given(
    st.sampled_from([b"", b"\xff\xfe", b"PK\x03\x04", b'{"cases": [', b"input,expected\n"]),
    st.binary(),
    st.sampled_from(["c.jsonl", "c.csv", "c.xlsx"]),
    CONFIGS,
)
def test_any_bytes(start, rest, name, config):
    gives_cases_or_says_why(start + rest, name, config)


@given(st.data(), CONFIGS)
def test_any_json(data, config):
    more = st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=2)
    row = st.builds(lambda a, b, c: {"input": a, "expected": b} | c, VALUES, VALUES, more)
    rows = data.draw(st.lists(row, max_size=3))
    text = data.draw(st.sampled_from(["\n".join(map(json.dumps, rows)), json.dumps(rows)]))
    gives_cases_or_says_why(data.draw(damaged(text.encode())), "c.jsonl", config)


@given(st.data(), st.sampled_from(",;\t"), CONFIGS)
def test_any_table(data, delimiter, config):
    header = [data.draw(st.sampled_from(KEYS[:2])), "expected"]
    header += data.draw(st.lists(st.sampled_from(KEYS), max_size=2))
    row = st.lists(TEXTS, min_size=len(header), max_size=len(header))
    text = as_table([header, *data.draw(st.lists(row, max_size=3))], delimiter)
    gives_cases_or_says_why(data.draw(damaged(text.encode())), "c.csv", config)


@given(st.data())
def test_any_damage_to_a_workbook(data):
    with zipfile.ZipFile(io.BytesIO(BOOK)) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        victim = data.draw(st.sampled_from([n for n in old.namelist() if n.startswith("xl/")]))
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, data.draw(damaged(part)) if name == victim else part)
    gives_cases_or_says_why(out.getvalue(), "c.xlsx", ScoreConfig(entry="m:f"))


@given(
    st.lists(
        st.tuples(VALUES, VALUES), min_size=1, max_size=5, unique_by=lambda p: canonical(p[0])
    ),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["lines", "list", "object"]),
)
def test_written_json_reads_back_and_keeps_its_sides_in_any_order(pairs, encoding, form):
    def sides(pairs):
        rows = [{"input": given, "expected": expected} for given, expected in pairs]
        whole = json.dumps({"cases": rows} if form == "object" else rows, indent=1)
        text = "\r\n".join(map(json.dumps, rows)) if form == "lines" else whole
        cases, answers = read(text.encode(encoding), "c.json", ScoreConfig(entry="m:f"))
        found = [[case.args[0], answer] for case, answer in zip(cases, answers, strict=True)]
        assert json.dumps(found) == json.dumps(pairs)
        return [case.split for case in cases]

    assert sides(pairs) == sides(pairs[::-1])[::-1]


CELLS = st.text(
    st.characters(exclude_categories=["Cs", "Cc"], include_characters="\n\t"), max_size=9
)


@given(
    st.dictionaries(CELLS.map("<{}".format), CELLS.map("{}>".format), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_a_written_table_reads_back(pairs, delimiter):
    config = ScoreConfig(entry="m:f", types={"input": "text", "expected": "text"})
    text = as_table([["input", "expected"], *pairs.items()], delimiter)
    cases, answers = read(text.encode(), "c.csv", config)
    assert dict(zip((case.args[0] for case in cases), answers, strict=True)) == pairs


DEEP = "[" * 600 + "]" * 600


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (f"input,expected\n{DEEP},1", {}, "nested too deeply"),
        (f'{{"input": 1, "expected": {DEEP}}}', {}, "nested too deeply"),
        (f"input,expected\n1,{'9' * 5000}", {"types": {"expected": "number"}}, "too many digits"),
        (f"input,expected\n{'9' * 5000},1", {"types": {"input": "decimal"}}, "too many digits"),
        (f"input,exit\na,{'9' * 5000}", {"kind": "program", "command": "cat"}, '"exit" is 999'),
        (r'{"input": 1, "expected": 1, "id": "\ud800"}', {}, "half of a character"),
    ],
    ids=["deep cell", "deep json", "long number", "long decimal", "long exit code", "surrogate"],
)
def test_what_fuzzing_found(text, keys, cause):
    config = ScoreConfig(**keys if "kind" in keys else {"entry": "m:f", **keys})
    with pytest.raises(CorpusError, match=rf"line \d: .*{cause}"):
        read(text.encode(), "c.jsonl" if text[0] == "{" else "c.csv", config)


def test_cases_on_one_line_have_ids_of_their_own():
    cases = parse_cases(
        b'[{"input": 1, "expected": 1}, {"input": 2, "expected": 2}]', "c.json"
    ).cases
    assert [case.id for case in cases] == ["line 1", "line 1, case 2"]
