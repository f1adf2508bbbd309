"""Cases as people save them."""

import io
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.casefiles import coerce
from corpus.casefiles.columns import Columns
from corpus.casefiles.reading import parse_cases
from corpus.casefiles.signature import signature_of
from corpus.casefiles.values import DEEPEST, Record, kinds_in
from corpus.errors import CorpusError, naming_lines_of
from corpus.target import ScoreConfig
from supervisor.candidates import export
from tests.support.project import snapshot_of, workbook

ROWS = [["input", "expected"], ["007", "007!"], ["a, b", "é"], ['say "hi"', "x\ny"], ["12", "12!"]]
CSV = 'input,expected\n007,007!\n"a, b",é\n"say ""hi""","x\ny"\n12,12!\n'
SEMICOLONS = 'input;expected\n007;007!\na, b;é\n"say ""hi""";"x\ny"\n12;12!\n'
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def read(data, name="c.csv", code="def f(x): ...", returns=None, **keys):
    """Each case's arguments, answer and side. `returns` is what the source was seen to return."""
    config, signature = (
        ScoreConfig(entry="m:f", **keys),
        signature_of("m:f", snapshot_of({"m.py": code})),
    )
    data = data if isinstance(data, bytes) else data.encode()
    declared, seen = Columns(config, signature).declared, {"": frozenset(returns or [])}
    with naming_lines_of(name):
        return [
            (c.args, c.raises or coerce.result(c.expected, declared, seen, c.line), c.split)
            for c in parse_cases(data, name, config, signature).cases
        ]


def values(*arguments, **keys):
    return [(*args, answer) for args, answer, _ in read(*arguments, **keys)]


def complaint(*arguments, **keys):
    with pytest.raises(CorpusError) as caught:
        read(*arguments, **keys)
    return f"{caught.value} {caught.value.remedy}"


FORMS = {
    "csv": (CSV, "c.csv"),
    "bom": ("\ufeff" + CSV, "c.csv"),
    "utf-16": (CSV.encode("utf-16"), "c.csv"),
    "crlf": (CSV.replace("\n", "\r\n"), "c.CSV"),
    "semicolons": (SEMICOLONS, "c.csv"),
    "sep line": ("sep=;\n" + SEMICOLONS, "c.csv"),
    "tabs": (SEMICOLONS.replace(";", "\t"), "c.tsv"),
    "blank rows": (CSV.replace("\n12", "\n\n,\n12") + "\n,\n", "c.csv"),
    "title": ("Our cases, March,\n\n" + SEMICOLONS, "c.csv"),
    "letter case": (CSV.replace("input,expected", "INPUT, Expected "), "c.csv"),
    "guarded zeros": (CSV.replace("\n007,", '\n="007",'), "c.csv"),
    "xlsx": (workbook([["Title"], [], *ROWS], Notes=[["nothing here"]]), "c.xlsx"),
    "xlsx numbers": (
        workbook([ROWS[0], [7, "007!"], *ROWS[2:4], [12, "12!"]], {"A2": "000"}),
        "c.xlsx",
    ),
    "json": (json.dumps(RECORDS, indent=1), "c.json"),
    "json under cases": (json.dumps({"version": 1, "cases": RECORDS}), "c.json"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_cases_and_sides_of_a_clean_file(form):
    assert read(*FORMS[form]) == read("\n".join(map(json.dumps, RECORDS)), "c.jsonl")
    assert values(*FORMS[form]) == list(map(tuple, ROWS[1:]))


def test_a_cell_is_what_the_function_takes_and_else_what_its_column_looks_like():
    numbers = "input,expected\n12,1.5\n3,2\n"
    assert repr(values(numbers)) == "[(12, 1.5), (3, 2)]"
    assert values(numbers, code="def f(x: str) -> str: ...") == [("12", "1.5"), ("3", "2")]
    assert (
        repr(values(numbers, code="def f(x: float) -> 'Decimal | None': ...")[0])
        == "(12.0, Decimal('1.5'))"
    )
    assert values(numbers, types={"Input": "text"}, returns=["text"])[0] == ("12", "1.5")
    assert values('input,expected\n"[1, 2]",TRUE\n') == [([1, 2], True)]
    assert values("input,expected\n7,007\n123,123\n", returns=["number"]) == [
        (7, "007"),
        (123, "123"),
    ]
    assert values("input,expected\n3,Fizz\n4,4\n5,\n", returns=["number"]) == [
        (3, "Fizz"),
        (4, 4),
        (5, None),
    ]


def test_a_column_of_mixed_numbers_is_what_types_says_and_one_with_words_is_text():
    mixed = 'input,expected\n1.5,a\n"1,200.50",b\n'
    assert values(mixed, types={"input": "number"}) == [(1.5, "a"), (1200.5, "b")]
    assert values(mixed, types={"input": "text"}) == [("1.5", "a"), ("1,200.50", "b")]
    assert values(f"{mixed}twelve,c\n")[0] == ("1.5", "a")
    assert values("input,expected\nab,2\nabcd,4\ntotal,5\n")[2] == ("total", 5)


def test_decimal_commas_and_dates_are_learned_from_the_column():
    money = "input;expected\na;1.234,50\nb;1.234\nc;-0,5\n"
    assert [row[1] for row in values(money, returns=["decimal"])] == list(
        map(Decimal, ["1234.5", "1234", "-0.5"])
    )
    for first, second in [
        ("02/01/2024", "31/01/2024"),
        ("1/2/2024", "1/31/2024"),
        ("1/2/24", "1/31/24"),
        ("02.01.24", "31-Jan-24"),
        ("2.1.2024", '"Jan 31, 2024"'),
    ]:
        days = values(f"input,expected\na,{first}\nb,{second}\n", returns=["date"])
        assert days == [("a", date(2024, 1, 2)), ("b", date(2024, 1, 31))]
    told = values("input,expected\na,01/02/24\n", returns=["date"], date_format="%d/%m/%y")
    assert told == [("a", date(2024, 2, 1))]
    sheet = workbook([ROWS[0], ["a", datetime(2024, 1, 2)]])
    assert values(sheet, "c.xlsx", returns=["datetime"]) == [("a", datetime(2024, 1, 2))]


def test_columns_of_any_name_become_arguments_and_fields():
    code = "@dataclass\nclass Bill:\n due: date\n total: Decimal\ndef f(text, n: int) -> Bill: ..."
    table = "No.,Raw text,Count,Due date,Amount\n1,a,2,2024-01-31,1.50\n"
    table += "2,b,3,Invalid,\n3,c,4,KeyError,\n"
    keys = {"args": ["raw text", "COUNT"], "expected": {"due": "Due date", "total": "Amount"}}
    bill = Record("Bill", {"due": date(2024, 1, 31), "total": Decimal("1.50")})
    found = values(table, code=code, markers={"invalid": "ValueError"}, **keys)
    assert found == [("a", 2, bill), ("b", 3, "ValueError"), ("c", 4, "KeyError")]
    assert values("B,a,expected\n1,2,3\n", code="def f(a, b): ...") == [(2, 1, 3)]


@pytest.mark.parametrize(
    ("data", "keys", "words"),
    [
        (
            "input,expected\na,01/02/2024\n",
            {"returns": ["date"]},
            'line 2: "01/02/2024" under expected could have the day or the month first',
        ),
        (
            'input,expected\n\na,"1,234"\n',
            {"returns": ["number"]},
            'line 3: "1,234" under expected could have decimals or thousands',
        ),
        (
            "input,expected\na,soon\n",
            {"returns": ["date"]},
            'line 2: "soon" under expected is not a date',
        ),
        ("input;expected\n950;1\n1.200;2\n", {}, '"1.200" under input could have decimals or'),
        (
            'input,expected\n1,1\n"1,200.50",2\n',
            {},
            'line 3: "1,200.50" under input is not a plain',
        ),
        *(
            (f"input,expected\n1.5,1\n2,2\n{odd},3\n", {}, f'line 4: "{odd}" under input is not a')
            for odd in ("about 1.5", "inf", "None", "3 kg", "\uff13", "1" * 20)
        ),
        ("input,expected\n1,1\n$3,2\n", {}, 'line 3: "$3" under input is not a plain number'),
        ('input,expected\n1,1\n"0,5",2\n"1,5",3\n', {}, 'line 3: "0,5" under input is not a'),
        ("input,expected\nkg,lb\n1,2\n2,4\n", {}, "If this row holds the units, remove it."),
        ("input,expected\nkg,lb\n1,2\n", {"code": "def f(x: int): ..."}, "holds the units"),
        ("input,expected\ntrue,1\nFALSE,2\nyes,1\n", {}, 'types = { "input" = "boolean" }'),
        ("input,expected\n[1],1\n[],0\n[2,3\n", {}, 'line 4: "[2" under input is not JSON'),
        ("input,expected\na,1.5\nb,2\nTotal,3.5\n", {}, "line 4: it looks like a row of totals"),
        ("input,expected\na,1\nb,2\nc,2\nMean,1.67\n", {}, "line 5: it looks like a row of"),
        ("input,expected\n1,1\n$5,2\n3,3\n", {}, 'add types = { "input" = "number" }'),
        ("input,expected\n1,2\n2,4\nTotal 2024,6\n", {}, "line 4: it looks like a row of totals"),
        ("input,expected\na,24-01-31\n", {"returns": ["date"]}, "could have the year first"),
        ("input,expected\na,1/31/55\n", {"returns": ["date"]}, "could be in 1955 or in 2055"),
        ("input,expected\na,1/2/24\n", {"returns": ["date"]}, 'date_format = "%d/%m/%y"'),
        ("input,expected\na,31 de enero\n", {"returns": ["date"]}, "date_format"),
        ("input,expected\na,b,c\n", {}, "line 2: it has 3 cells, and the header has 2"),
        ("input,expected\na,b\nTotal: 1\n", {}, "line 3: it has 1 cell"),
        ('input,expected\na,b\n"c,d\n', {}, "line 3: its quotes do not pair up"),
        (
            "Title\ninput,expcted\na,b\n",
            {},
            'line 2: there is no column "expected", only input, expcted. Is it "expcted"?',
        ),
        ("input,expected,Expected\na,b,c\n", {}, "line 1: two columns are named expected"),
        ("input,expected\na,b\na,c\n", {}, "line 3: line 2 has the same input and another answer"),
        ("input,expected\na,b\nTotal,\n", {}, "line 3: it looks like a row of totals"),
        ("input,expected\n", {}, "has no cases"),
        ("input,expected\n" + "a,b\n" * 100_001, {}, "more than 100,000 cases"),
        (
            workbook([ROWS[0], ["a", "=1+1"]]),
            {},
            "line 2: expected holds a formula that was never calculated",
        ),
        (workbook([ROWS[0], ["a", "#N/A"]]), {}, "line 2: expected holds the error #N/A"),
        (
            workbook([ROWS[0], ["a", "b"], [date(2024, 3, 1), "c"]], {"A3": "d-mmm"}),
            {},
            'line 3: "2024-03-01" under input was turned into a date',
        ),
        (workbook(ROWS, More=ROWS), {}, "has cases on the sheets Sheet, More"),
        (workbook(ROWS)[:500], {}, "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", {}, "old .xls"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_what_is_ambiguous_or_wrong_is_named_with_its_file_and_line(data, keys, words):
    said = complaint(data, **keys)
    assert said.startswith("c.csv")
    assert words in said


@pytest.mark.timeout(10)
def test_a_deeply_nested_result_is_typed_to_its_end():
    value = date(2024, 1, 31)
    for _ in range(DEEPEST):
        value = [value]
    kinds = dict(kinds_in(value))
    assert kinds["[]" * DEEPEST] == kinds["[0]" * 4 + "[]" * (DEEPEST - 4)] == "date"


def test_a_fault_in_a_json_list_names_its_line():
    text = '[\n {"input": 1, "expected": 1},\n {"input": 2,\n  "expected": }\n]'
    assert "c.json, line 4: not JSON" in complaint(text, "c.json")
    assert "c.json, line 3: a case needs" in complaint(
        text.replace(',\n  "expected": }', "}"), "c.json"
    )


@given(
    st.text(',;"\n\t 01.-/aE[]=', max_size=40), st.sampled_from(["date", "decimal", "list", "text"])
)
def test_any_table_is_read_or_refused_clearly(body, kind):
    try:
        said = f"c.csv: {len(read('input,expected' + chr(10) + body, returns=[kind]))} cases"
    except CorpusError as error:
        said = str(error)
    assert said.startswith("c.csv")


def test_an_export_keeps_text_as_text():
    row = ["007", "=1+1", "1e5", "2024-01-31", "#N/A", "a\x00b"]
    cells = openpyxl.load_workbook(io.BytesIO(export.workbook(["a"], [row]))).active[2]
    assert [cell.value for cell in cells] == [*row[:-1], "a\\x00b"]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
