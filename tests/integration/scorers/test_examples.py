"""One cycle on the example of each scorer, with a scripted model."""

import pytest

from tests.support.model_server import calls

pytestmark = [pytest.mark.usefixtures("sandbox", "spares"), pytest.mark.slow]

SPANS = "src/spans/__init__.py"
ROMAN = """$0 !~ /^[0-9]+$/ || $0 < 1 || $0 > 3999 { exit 1 }
{
    split("1000 900 500 400 100 90 50 40 10 9 5 4 1", values, " ")
    split("M CM D CD C XC L XL X IX V IV I", letters, " ")
    for (i = 1; i <= 13; i++) for (; $1 >= values[i] + 0; $1 -= values[i]) printf "%s", letters[i]
}
"""
WORDS = """from collections import Counter
def repeated(text): return [w for w, n in Counter(text.lower().split()).items() if n > 1]
"""


def test_tests(cli, model):
    edits = [
        ("start < merged", "start <= merged"),
        ("[0], end)", "[0], max(end, merged[-1][1]))"),
        ("return gaps", "return gaps + [(now, closes)] * (now < closes)"),
    ]
    writes = [calls("write_file", path=SPANS, old=old, content=new) for old, new in edits]
    model.script = [calls("run_bash", command="pytest -q; ls tests"), *writes, "Done."]
    candidate = cli.json("cycle", "calendar-spans")["candidate"]
    assert candidate["verdict"] == "improved"
    assert candidate["score"]["hidden"] == {"passed": 20, "total": 20}
    assert "3 failed, 3 passed" in model.heard
    assert "holdout" not in model.heard


def test_program(cli, model):
    model.script = [calls("write_file", path="roman.awk", content=ROMAN), "Done."]
    candidate = cli.json("cycle", "roman")["candidate"]
    assert candidate["verdict"] == "improved"
    assert candidate["score"]["hidden"] == {"passed": 57, "total": 57}


def test_metric(cli, model):
    model.script = [calls("write_file", path="words.py", content=WORDS), "Done."]
    candidate = cli.json("cycle", "repeated-words", "--attempts", 2)["candidate"]
    assert candidate["verdict"] == "improved"
    assert "12 runs each, taken in turns" in candidate["reasons"][1]
