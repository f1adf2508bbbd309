"""The newest value of a table, as people keep one."""

import random
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from supervisor.errors import Unobservable
from supervisor.goals.sources.picking import from_table
from tests.support.project import workbook

SHEET = 'Takings,,\n,,\nMonth,Sales,Notes\nApr 2025,"$1,250.50",opened\nMay 2025,"$1,700.00",\n'


def pick(table, row="newest"):
    data = table if isinstance(table, bytes) else table.encode()
    return from_table(data, "t.csv", "sales", row, None)


@pytest.mark.parametrize(
    "label",
    ["Total", "Total 2025", "Q2 total", "YTD", "Average", "", "Q2 2025", "2025", "Target", "合計"],
)
def test_a_summary_is_passed_over_whatever_it_is_called_and_the_row_is_named(label):
    value, where = pick(table := f'{SHEET}{label},"$2,950.50",\n')
    assert (value, pick(table, "sum")[0], pick(table, "count")[0]) == (1700, 2950.5, 2)
    assert where.startswith("line 5 (May 2025), which has the latest date. Passed over as no")
    assert "line 6" in where


@pytest.mark.parametrize(
    "rest",
    [
        "Jun 2025,,\nJul 2025,,\n",
        "Jun 2025,-,\nJul 2025,TBD,\n",
        "Jan 2099,0,\nFeb 2099,#DIV/0!,\n",
        "* before tax,,\n",
        "Figures are net of refunds, fees, tax, and shipping\n",
        "Month,Sales,Notes\n",
    ],
)
def test_coming_months_and_footnotes_are_passed_over(rest):
    assert (pick(SHEET + rest)[0], pick(SHEET + rest, "mean")[0]) == (1700, 1475.25)


@pytest.mark.parametrize(
    "labels",
    [
        "2025-11-30|2025-12-31|2026-01-31",
        "2026-01-31T09:00:00+02:00|2026-01-31T08:00:00Z|2026-01-31 10:00",
        "11/30/25|12/31/25|1/31/26",
        "30.11.2025|31.12.2025|02.01.2026",
        "1/31/2026 9:00 AM|1/31/2026 11:30 AM|1/31/2026 1:00 PM",
        "30-Nov-25|31-Dec-25|31-Jan-26",
        "2025-11|2025-12|2026-01",
        "November 2025|Dec 2025|Jan 2026 (so far)",
        "Q3 2025|Q4 2025|Q1 2026",
        "2025-W51|2025-W52|2026-W01",
        "2024|2025|2026",
    ],
)
def test_the_newest_is_the_latest_date_wherever_it_stands(labels):
    rows = [f"{label},{n}\n" for n, label in enumerate(labels.split("|"), 1)]
    for order in (rows, rows[::-1], [rows[0], rows[2], rows[1]]):
        assert pick("when,sales\n" + "".join(order))[0] == 3


@pytest.mark.parametrize(
    "labels", ["Nov|Dec|Jan", "Nov-25|Dec-25|Jan-26", "Okt|Nov|Dez", "01/01/26|02/01/26|03/01/26"]
)
def test_rows_in_order_need_no_whole_date(labels):
    rows = [f"{label},{n}\n" for n, label in enumerate(labels.split("|"), 1)]
    assert [pick("when,sales\n" + "".join(one))[0] for one in (rows, rows[::-1])] == [3, 3]


@pytest.mark.parametrize(
    ("table", "value"),
    [
        ("year,month,sales\n2026,Jan,3\n2025,Dec,2\n,Nov,1\n2025,Total,3\n", 3),
        ("year,month,sales\n2025,12,2\n2026,2,4\n2026,1,3\n", 4),
        ("sales,date\n2,2026-02-01\n1,2026-01-01\n3,\n", 2),
        ("week,orders,sales\nfirst,2010,5\nsecond,1990,6\n", 6),
        ("week,sales\nWeek 1,100\nWeek 2,200\nWeek 3,300\n", 300),
        ("week,sales\nWeek 1,100\nWeek 2,200\nSo far,300\n", 200),
        ("week,sales\nWeek 1,100\nWeek 2,201\n,150.5\n", 201),
        ("date,sales\n46112,2\n46053,1\n", 2),
        ("sales\n5\n6\n* before tax\n", 6),
        ("day,sales\n2026-01-01,5\n2026-01-01,6\n", 6),
        ("day,sales\n2026-01-02,6\n2026-01-02,5\n2026-01-01,4\n", 6),
        ("month,sales\nJan 2020,5\nFeb 2020,0\n", 0),
        ("month,sales\nJan 2020,5\nFeb 2020,closed\n", "closed"),
        (workbook([["day", "sales"], [date(2026, 2, 1), 2], [date(2026, 1, 1), 1]]), 2),
    ],
    ids=lambda one: one[:50] if isinstance(one, str) else "",
)
def test_other_layouts(table, value):
    assert pick(table)[0] == value


def test_last_and_first_go_by_place_and_settle_a_doubt():
    table = "day,sales\n01/02/2026,5\n02/01/2026,6\n"
    assert (pick(table, "first")[0], pick(table, "last")[0]) == (5, 6)


def test_a_sum_names_a_gap():
    value, where = pick("month,sales\nJan,1\nFeb,\nMar,3\nApr,\n", "sum")
    assert (value, where) == (4, "the sum of 2 rows. Passed over as no data: line 3 (Feb)")


def test_amounts():
    amounts = {"($300.00)": -300, "$(300)": -300, "-$300": -300, "US$1,900": 1900, "12%": 12}
    amounts |= {"₹1,900": 1900, "₹1,90,000": 190_000, "1,900 USD": 1900, "1,900*": 1900}
    amounts |= {"EUR 1.900,50": 1900.5, "1 900 kr": 1900, "ABC12": "ABC12", "(12": "(12"}
    assert {text: pick(f'month,sales\nMay,"{text}"\n')[0] for text in amounts} == amounts


def test_a_long_shuffled_export():
    days = random.Random(0).sample(range(730_000, 733_000), 3000)
    rows = "".join(f"{date.fromordinal(day):%m/%d/%Y},{day}\n" for day in days)
    assert pick(f"day,sales\n{rows}")[0] == 732_999


CELLS = ["", "1", "2026", "Jan", "Total", "1/2/26", "31/1/26", "Q1", "0001-01-01T00:00+01:00", "*"]


@given(
    st.lists(st.lists(st.sampled_from([*CELLS, "1e999", "9" * 400]), min_size=1, max_size=4)),
    st.sampled_from(["newest", "sum", "count", "last"]),
)
def test_any_table_gives_a_value_or_a_cause(rows, row):
    try:
        said = pick("year,month,sales\n" + "\n".join(map(",".join, rows)), row)[1]
    except Unobservable as error:
        said = str(error)
    assert "line" in said or "rows" in said
