"""The `prompt` scorer, with a function in place of the model."""

import json
import threading
import tomllib
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from corpus.casefiles.values import Record
from corpus.errors import CorpusError
from corpus.project.detect import detect
from corpus.project.draft import InitOptions
from corpus.scorer import Score
from corpus.scorers.shared.answers import is_right
from corpus.scorers.shared.template import Template
from corpus.stats.reruns import Rerunner
from quarantine.snapshot import take_snapshot
from sandbox.errors import Stopped
from sandbox.sandbox import Sandbox
from supervisor.errors import ModelError
from supervisor.models.endpoint import Endpoint
from supervisor.models.providers.openai import ServerModel
from supervisor.progress import Silent
from supervisor.settings import load_settings
from supervisor.targets.evaluator import scorer_for
from supervisor.targets.scorers.model import scoring_tokens
from supervisor.targets.state import TargetState
from tests.support.machine import until
from tests.support.project import snapshot_of, workbook, write_files
from zencode.errors import PromptTooLong
from zencode.model import Prompt, Reply

CONFIG = 'name = "p"\ntask = "t"\neditable = ["prompt.txt"]\n[score]\nkind = "prompt"\n'
COLUMNS = 'cases = "c.csv"\nargs = ["Ticket text", "Plan"]\nexpected = "Queue"\n'
TABLE = "Ticket text,Plan,Queue,Notes\n007,1,KeyError,private\n12,about 2,billing,\n"
LABELS = {"spam", "not spam", "billing", "bug"}


def prepared(prompt, answer=lambda asked: "", table=TABLE, keys=COLUMNS, image="a", **settings):
    """The scorer, its cases, and all that its model is asked."""
    asked = []

    def reply(prompt, should_stop):
        asked.append(prompt)
        said = answer(prompt)
        return Reply(text=said, prompt_tokens=9, completion_tokens=1) if type(said) is str else said

    state = TargetState((CONFIG + keys).encode(), table.encode(), version(prompt))
    settings = load_settings().model_copy(update={"scoring_model": "some/model", **settings})
    models = SimpleNamespace(open=lambda choice: SimpleNamespace(reply=reply))
    scorer = scorer_for(state, Sandbox(None, image), settings, Silent(), models)
    found = scorer.prepare(state.base, state.corpus)
    return found.scorer, found.corpus.cases, asked


def version(prompt):
    return snapshot_of({"prompt.txt": prompt})


@pytest.mark.parametrize(
    ("expected", "reply", "exact", "subset"),
    [
        ("billing", ' **"Billing."**\n', True, True),
        ("billing", "It is about a charge.\n**Final answer:** billing", True, True),
        ("billing", "It is a billing matter.", False, True),
        ("billing", "billing or bug", False, False),
        ("billing", "billing\nbug", False, False),
        ("bug", "debugging", False, False),
        ("spam", "This is not spam.", False, False),
        ("not spam", "This is not spam.", False, True),
        ("*", "_", False, False),
        ("", "anything", False, False),
        ("1200", "$1,200.00", True, True),
        (42, "The answer is 42.", True, True),
        ("0.5", ".5", True, True),
        ("42", "6 times 7 is 42 km", False, True),
        ("42", "42, or else 43", False, False),
        ("5", "-5", False, False),
        ("007", "7", False, False),
        (True, "True", True, True),
        ({"a": 1, "b": ["x"]}, '```json\n{"b": ["X"], "a": 1.0}\n```', True, True),
        ({"a": 1}, 'Here [sic]: {"a": 1, "b": 2}', False, True),
        ({"a": 1}, '{"a": "1"}', False, False),
        ({"a": 1}, '{"a": true}', False, False),
        ([1, 2], "[2, 1]", False, False),
        pytest.param([], "[" * 100_000, False, False, id="too deep"),
        (
            Record("", {"Due date": "May", "n": "2", "x": ""}),
            '{"due_date": "may", "n": 2}',
            True,
            True,
        ),
    ],
)
def test_a_reply_is_read_as_a_person_would(expected, reply, exact, subset):
    assert [is_right(expected, reply, how, LABELS) for how in ("exact", "subset")] == [
        exact,
        subset,
    ]


def test_an_answer_follows_the_decimal_mark_of_its_column():
    _, cases, _ = prepared("{plan}", table="Ticket text;Plan;Queue\na;b;1.200\nc;d;0,5\n")
    assert [case.expected for case in cases] == ["1200", "0.5"]


def test_approx_allows_a_millionth():
    found = [is_right("1.4142136", "1.41421356", how) for how in ("exact", "approx")]
    assert found == [False, True]


def test_only_inputs_are_filled_in_and_only_once():
    template = Template('{A b} {{ c }} {"d": {}} {notes}\n{input}', ["a_b", "C"])
    assert template.messages(["{c}", 2]) == [
        {"role": "user", "content": '{c} 2 {"d": {}} {notes}\na_b: {c}\nC: 2'}
    ]
    assert [one["content"] for one in Template("Be brief.").messages(["Hi"])] == ["Be brief.", "Hi"]


def test_cells_reach_the_model_as_they_stand_and_no_other_column_does():
    scorer, cases, asked = prepared("{ticket_text} on {plan} {notes}", lambda _: "keyerror")
    batch = scorer.observe(scorer.base, cases)
    sent = sorted(one.messages[0]["content"] for one in asked)
    assert sent == ["007 on 1 {notes}", "12 on about 2 {notes}"]
    assert [one.passed for one in batch.observations] == [True, False]
    assert (batch.usage.tokens, scoring_tokens(scorer), scoring_tokens(scorer)) == (20, 20, 0)
    assert "{notes} is sent as it is" in next(scorer.warnings(None, None)).text


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("{plan}", "{plan} is {queue}", "names the answer's column"),
        ("{plan}", "{plan} is {{ Expected }}", "names the answer's column"),
        ("{plan}", "No input.", "has lost {plan}"),
        ("Route it.", "Route {input}.", "is a system message"),
    ],
)
def test_a_template_that_breaks_the_rule_is_never_sent(before, after, words):
    scorer, cases, asked = prepared(before)
    assert words in scorer.observe(version(after), cases).broken
    assert "no prompt" in scorer.observe(snapshot_of({}), cases).broken
    assert asked == []


def test_the_person_is_told_of_an_answer_in_todays_prompt_or_among_the_inputs():
    with pytest.raises(CorpusError, match="names the answer's column"):
        prepared("{queue}")
    with pytest.raises(CorpusError, match="both an input and the answer"):
        prepared("{plan}", keys=COLUMNS.replace("Plan", "queue"))


def test_both_versions_get_the_same_seeds_and_another_run_gets_others():
    scorer, cases, asked = prepared("{plan}", keys=COLUMNS + "temperature = 0\nmax_tokens = 5")
    for one, text in ((scorer, "{plan}"), (scorer, "{plan}!"), (scorer.reseeded(1), "{plan}")):
        one.observe(version(text), cases)
    old, new, later = ({one.seed for one in asked[n : n + 2]} for n in (0, 2, 4))
    assert (len(old), old == new, old & later) == (2, True, set())
    assert {(one.temperature, one.max_tokens) for one in asked} == {(0, 5)}


def test_a_prompts_own_limits_win_over_a_served_models(server):
    endpoint = Endpoint(server.url, preset={"max_tokens": 200})
    with closing(ServerModel(endpoint, "scripted", load_settings(), print)) as model:
        for limits in ({"max_tokens": 12, "temperature": 0}, {"max_tokens": 900}):
            model.reply(Prompt([{"role": "user", "content": "Hi"}], **limits), lambda: False)
    sent = [(one["max_tokens"], one["temperature"]) for one in server.requests]
    assert sent == [(12, 0), (200, 0.7)]


def test_a_long_prompt_or_reply_fails_its_case_and_a_models_fault_is_no_score():
    def raising(error):
        def answer(_):
            raise error("No.", "")

        return answer

    for answer in (raising(PromptTooLong), lambda _: Reply(text="billing", cut_off=True)):
        scorer, cases, _ = prepared("{plan}", answer)
        assert scorer.observe(scorer.base, cases).passed == 0
    scorer, cases, _ = prepared("{plan}", raising(ModelError))
    with pytest.raises(ModelError):
        scorer.observe(scorer.base, cases)


def verdict_on(knows, runs=None):
    """Of 12 hidden cases, the old prompt gets the first 2 right, and the new one `knows`."""
    rows = [{"input": n, "expected": f"no {n % 2}", "split": "hidden"} for n in range(12)]

    def answer(prompt):
        age, number = prompt.messages[0]["content"].split()
        if knows is None and age == "new":
            return "no 1"
        return (
            f"no {int(number) % 2}" if int(number) in (knows if age == "new" else (0, 1)) else "?"
        )

    scorer, cases, _ = prepared("old {input}", answer, "\n".join(map(json.dumps, rows)), "")
    versions = scorer.base, version("new {input}")
    scores = [Score(scorer.observe(one, []), scorer.observe(one, cases)) for one in versions]
    return Rerunner(scorer, *versions, *scores, runs=runs).decide(None, [])


def test_a_gain_must_pass_the_paired_test_and_copies_of_a_run_do_not_help():
    assert verdict_on(range(7)).verdict == "improved"
    close, again = verdict_on(range(1, 5)), verdict_on(range(1, 5), runs=30)
    assert (close.verdict, close.runs_to_settle > 1) == ("unchanged", True)
    assert (again.verdict, again.runs_to_settle) == ("unchanged", None)


def test_one_label_for_every_input_earns_nothing():
    assert verdict_on(None).reasons[1].startswith("0 fixed, 1 broken")


def drafted(folder, files, **options):
    base = take_snapshot(write_files(folder, files))
    return tomllib.loads(detect(folder, base, InitOptions(**options)).text)


def test_init_drafts_it_from_a_prompt_and_a_spreadsheet(tmp_path):
    rows = [["Category", "Subject", "Comment", "Agent"], ["bug", "Help", "It fails", "Ann"]]
    files = {"prompts/triage.md": "{subject}: {comment}", "tickets.xlsx": workbook(rows)}
    config = drafted(tmp_path, files)
    assert config["editable"] == ["prompts/triage.md"]
    assert config["score"] == {
        "kind": "prompt",
        "prompt": "prompts/triage.md",
        "cases": "tickets.xlsx",
        "args": ["Subject", "Comment"],
        "expected": "Category",
    }


@pytest.mark.parametrize(
    ("body", "options", "kind"),
    [
        ("...", {}, "function"),
        ("open('prompt.md')", {}, "prompt"),
        ("...", {"prompt": "prompt.md"}, "prompt"),
    ],
)
def test_a_prompt_that_no_code_reads_may_only_describe_a_function(tmp_path, body, options, kind):
    files = {"prompt.md": "Add one.", "a.py": f"def f(x): {body}", "c.csv": "input,expected\n1,2"}
    assert drafted(tmp_path, files, **options)["score"]["kind"] == kind


@pytest.mark.parametrize(
    ("change", "asked_again"),
    [
        ({}, 0),
        ({"table": TABLE.replace("billing", "bug")}, 1),
        ({"prompt": "Sort {input}"}, 2),
        ({"keys": f"{COLUMNS}max_tokens = 5\n"}, 2),
        ({"scoring_model": "other/model"}, 2),
        ({"temperature": 0.1}, 2),
        ({"image": "b"}, 2),
    ],
)
def test_a_kept_result_is_recalled_only_under_the_same_conditions(rows, change, asked_again):
    for given in ({}, change):
        given = {"prompt": "Route {input}", "answer": lambda _: "KeyError"} | given
        scorer, cases, asked = prepared(**given)
        batch = scorer.recall(scorer.base, cases)
    assert (len(asked), batch.is_fresh) == (asked_again, asked_again == 2)
    assert [one.outcome for one in batch.observations] == ["said 'KeyError'"] * 2
    assert (batch.passed, scorer.reseeded(1).recall(scorer.base, cases).is_fresh) == (1, True)


def test_a_fresh_run_takes_the_place_of_a_lucky_one(rows):
    said = ["KeyError"]
    scorer, cases, _ = prepared("Route {input}", lambda _: said[-1])
    assert scorer.recall(scorer.base, cases).passed == 1
    said.append("Pardon?")
    runs = [scorer.recall(scorer.base, cases, afresh) for afresh in (False, True, False)]
    assert [(one.passed, one.is_fresh) for one in runs] == [(1, False), (0, True), (0, False)]


def test_a_torn_line_of_kept_results_costs_only_its_case(rows):
    scorer, cases, asked = prepared("Route {input}")
    scorer.recall(scorer.base, cases)
    [file] = rows.home.settings.results.iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert [scorer.recall(scorer.base, cases).total for _ in range(2)] == [2, 2]
    assert len(asked) == 3


def test_requests_go_out_together_and_a_fault_ends_those_under_way(server):
    together = threading.Barrier(2, timeout=60)

    def reply(prompt, should_stop):
        together.wait()
        if "007" in str(prompt.messages):
            raise ModelError("The server is gone.", "Start it.")
        until(should_stop)
        raise Stopped

    scorer, cases, _ = prepared("Route {input}", base_url=server.url, scoring_model="scripted")
    models = SimpleNamespace(open=lambda choice: SimpleNamespace(reply=reply))
    with pytest.raises(ModelError, match="is gone"):
        replace(scorer, models=models).observe(scorer.base, cases)
