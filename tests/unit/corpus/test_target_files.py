"""coldframe.toml and the cases file, as people get them wrong."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.casefiles.reading import parse_cases
from corpus.errors import CorpusError
from corpus.target import parse_target
from supervisor.targets.built_in import SHIPPED, shipped_files
from tests.support.project import CONFIG

GOOD = '{"input": "é\u2028", "expected": 1}\n{"args": [1, 2], "raises": "ValueError", "id": 7}\n'


def complaint(parse, *arguments):
    with pytest.raises(CorpusError) as raised:
        parse(*arguments)
    return f"{raised.value} {raised.value.remedy}"


def corpus_of(records):
    return parse_cases("\n".join(map(json.dumps, records)).encode(), "cases.jsonl")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("editable", "editible", "`editible` is not a known key. Did you mean `editable`?"),
        ('name = "shout"', "", "`name` is missing. Add it"),
        ('name = "shout"', "name = shout", "not valid TOML: Invalid value (at line 1"),
        ('name = "shout"', 'name = "../x"', "`name` should be up to 64 letters"),
        ('["shout.py", "lib/**"]', '"shout.py"', 'For example: editable = ["slug.py"]'),
        ("lib/**", "../*.py", "leads out of the folder"),
        ("shout:shout", "shout.py:shout", "the module without .py"),
        ('entry = "shout:shout"', "", "`score.entry` is missing"),
        (
            '"function"',
            '"magic"',
            "`score.kind` should be 'prompt', 'function', 'program', 'tests', 'metric' or 'agent'",
        ),
        ("[score]", 'guard = "x"\n[score]', "Move it below the line [score]"),
        ("[score]", "[score]\ncase_timeout = 0", "`score.case_timeout` should be greater than 0"),
    ],
)
def test_a_wrong_config_names_the_key_and_the_remedy(old, new, words):
    assert words in complaint(parse_target, CONFIG.replace(old, new).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_read_the_same_however_they_are_saved(encoding, ending):
    def saved(text):
        return text.replace("\n", ending).encode(encoding)

    assert parse_target(saved(CONFIG)) == parse_target(CONFIG.encode())
    assert parse_cases(saved(GOOD + "\n  \n"), "f") == parse_cases(GOOD.encode(), "f")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("{'input': 1}", "not JSON"),
        ("[1, 2]", "not a JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"expected": 1}', 'exactly one of "input" and "args"'),
        ('{"input": 1}', 'exactly one of "expected" and "raises"'),
        ('{"input": 1, "expected": 1, "raises": "E"}', 'exactly one of "expected" and "raises"'),
        ('{"input": 1, "expcted": 1}', 'Did you mean "expected"?'),
        ('{"input": 1, "expected": 1, "hidden": true}', 'Did you mean "split"?'),
        ('{"input": 1, "expected": 1, "expected": 2}', "stands twice"),
        ('{"args": 1, "expected": 1}', "Make it a list"),
        ('{"input": 1, "expected": 1, "split": "test"}', 'Write "visible" or "hidden"'),
        ('{"input": 1, "expected": 1, "pinned": "no"}', "true or false"),
        ('{"input": 1, "expected": 1, "id": "7"}', "line 2 has the id '7' too"),
        ('{"args": [1, 2], "expected": 3}', "line 2 has the same input and another answer"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_case_line_is_named(line, words):
    said = complaint(parse_cases, (GOOD + line).encode(), "cases.jsonl")
    assert said.startswith("cases.jsonl, line 3: ")
    assert words in said


def test_an_empty_file_and_another_encoding_are_explained():
    assert "has no cases" in complaint(parse_cases, b"\n", "f")
    assert "line 2: the byte 0xe9" in complaint(parse_cases, b'\n{"input": "\xe9"}', "f")


def test_the_split_is_about_even_and_adding_cases_moves_none():
    records = [{"input": n, "expected": 0} for n in range(1000)]
    few, many = corpus_of(records[:100]), corpus_of(records[::-1])
    assert 450 < len(many.hidden) < 550
    assert {case.args[0] for case in few.hidden} == {
        c.args[0] for c in many.hidden if c.args[0] < 100
    }


@pytest.mark.parametrize("side", ["visible", "hidden"])
def test_duplicates_land_on_one_side(side):
    twins = [
        {"input": {"a": 1, "b": 2}, "expected": 0},
        {"args": [{"b": 2, "a": 1}], "expected": 0},
    ]
    assert len({case.split for case in corpus_of(twins).cases}) == 1
    assert {case.split for case in corpus_of([twins[0], twins[1] | {"split": side}]).cases} == {
        side
    }
    torn = [twins[0] | {"split": "visible"}, twins[1] | {"split": "hidden"}]
    assert "same input on the visible side" in complaint(corpus_of, torn)


KEYS = st.sampled_from(["input", "args", "expected", "raises", "id", "split", "pinned", "group"])
VALUES = st.recursive(st.none() | st.booleans() | st.floats() | st.text(max_size=3), st.lists)


@given(st.lists(st.dictionaries(KEYS, VALUES), min_size=1, max_size=3))
def test_any_records_give_cases_or_a_clear_error(records):
    try:
        outcome = len(corpus_of(records).cases)
    except CorpusError as error:
        outcome = str(error)
    assert outcome == len(records) or outcome.startswith("cases.jsonl, line ")


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_target_has_enough_cases(name):
    files = shipped_files(name)
    target = parse_target(files["coldframe.toml"])
    least = {"zencode": 30, "action-parser": 200}.get(name, 100)
    assert target.name == name
    if (config := target.score).has_cases_file:
        assert len(parse_cases(files[config.cases], config.cases, config).cases) >= least


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (
            "[sandbox]\nmemory = 5\n",
            "`sandbox.memory` is not a known key. Did you mean `memory_mb`?",
        ),
        ("[sandbx]\n", "Did you mean `sandbox`?"),
        ('image = "x"\n', "Move it below the line [sandbox]."),
        ('compare = "aprox"\n', 'Did you mean "approx"?'),
        ('types = { a = "dates" }\n', 'Did you mean "date"?'),
        ('hidden = ["tests"]\n', '`score.hidden` has no meaning with kind = "function"'),
        ('[sandbox]\npackages = ["--index-url x"]\n', "should be names of packages"),
    ],
)
def test_a_typo_in_any_table_suggests_the_right_key(more, words):
    assert words in complaint(parse_target, (CONFIG + more).encode())


@pytest.mark.parametrize(
    ("score", "words"),
    [
        ('kind = "program"', "`score.command` is missing"),
        ('kind = "metric"', "`score.metric` is missing"),
        ('kind = "metric"\nmetric = "size"', "a metric needs a `guard`"),
        ('kind = "metric"\nmetric = "output"\ncommand = "x"', "`score.direction` is missing"),
    ],
)
def test_each_scorer_asks_for_what_it_needs(score, words):
    assert words in complaint(parse_target, f"{CONFIG.partition('kind')[0]}{score}".encode())
