"""A scorer, a check or a role is one file."""

import pytest
from typer.testing import CliRunner

from corpus.check import Finding, Hint
from corpus.errors import CorpusError
from corpus.project.detect import detect
from corpus.project.draft import InitOptions
from corpus.scorers import all_scorers
from corpus.target import ScoreConfig, parse_target
from corpus.verdict import Judgement, Verdict, with_findings
from supervisor.candidates.quoting import hidden_quote
from supervisor.cli.main import app
from supervisor.errors import SupervisorError
from supervisor.roles.coder import CODER
from supervisor.roles.reviewer import REVIEWER
from supervisor.roles.role import Role
from supervisor.roles.run import all_roles, model_of, run_role
from supervisor.settings import Settings
from supervisor.store.evidence import Evidence
from tests.support.extensions import PAGE, TARGET, extended
from tests.support.project import snapshot_of

COUNTS = {"visible": {"passed": 0, "total": 1}, "hidden": {"passed": 0, "total": 1}}
EVIDENCE = {"verdict": "fixed", "reasons": ["It fixes one."], "base": COUNTS}


@pytest.fixture
def examples(tmp_path):
    with extended(tmp_path):
        yield


def test_a_new_scorer_has_its_own_keys_and_errors(examples):
    score = parse_target(TARGET.replace('script = "main', 'script = "up').encode()).score
    assert (score.scorer.__name__, score.script) == ("ShellScorer", "up.sh")
    for old, new, words in (
        ("script =", "scrip =", "Did you mean `script`?"),
        ('script = "main.sh"', "script = 1", 'For example: script = "main.sh"'),
        ("script =", "command =", "make `kind` program or tests or metric"),
        ('"shell"', '"agent"', "make `kind` shell"),
        ("script =", "zzz =", "sheet, args, expected, script."),
        ('"shell"', '"shel"', 'Did you mean "shell"?'),
    ):
        with pytest.raises(CorpusError) as caught:
            parse_target(TARGET.replace(old, new).encode())
        assert words in caught.value.remedy


def test_init_offers_a_new_scorer(examples, tmp_path):
    (tmp_path / "cases.csv").write_text("input,expected\na,A\n")
    draft = detect(tmp_path, snapshot_of({"up.sh": ""}), InitOptions("shell"))
    target = parse_target(draft.text.encode())
    assert (target.editable, target.score.script, target.score.cases) == (
        ["up.sh"],
        "up.sh",
        "cases.csv",
    )
    with pytest.raises(CorpusError, match="no shell script"):
        detect(tmp_path, snapshot_of({"a.py": ""}), InitOptions("shell"))
    with pytest.raises(CorpusError, match="no aim 'shel'"):
        detect(tmp_path, snapshot_of({"a.py": ""}), InitOptions("shel"))


def test_the_command_lists_the_aims(examples, monkeypatch):
    monkeypatch.setattr("gc.disable", lambda: None)
    assert "|shell>" in CliRunner().invoke(app, ["init", "--help"]).output
    refused = CliRunner().invoke(app, ["init", "--kind", "shel"])
    assert refused.exit_code == 2
    assert ", 'shell'" in refused.output


def test_however_a_config_is_made_it_has_its_scorers_defaults_and_rules():
    made = ScoreConfig(kind="tests"), ScoreConfig.model_validate({"kind": "tests"})
    assert made[0] == made[1] == made[0].model_copy()
    assert [(one.case_timeout, one.tools, one.entry) for one in made] == [(60, ["pytest"], "")] * 2
    assert ScoreConfig(kind="metric", metric="coverage").tools == ["pytest", "coverage"]
    with pytest.raises(ValueError, match="module:function"):
        ScoreConfig(entry="a.py")
    assert all(issubclass(one.Config, ScoreConfig) for one in all_scorers())


@pytest.mark.parametrize("verdict", list(Verdict))
def test_a_finding_of_overfit_changes_no_verdict_but_fixed(verdict):
    findings = [
        Finding(title="Odd."),
        Finding(text="No title."),
        Finding(title="Rote.", verdict="overfit"),
    ]
    last = with_findings(Judgement(verdict, ["Counts."]), findings)
    if verdict == "fixed":
        assert (last.verdict, last.reasons) == ("overfit", ["Rote.", "Counts.", "Odd."])
    else:
        assert (last.verdict, last.reasons) == (verdict, ["Counts.", "Odd.", "Rote."])


def test_a_note_may_not_quote_what_a_finding_hides():
    evidence = Evidence(**EVIDENCE, findings=[Finding(hidden=["", "total(-5)"])])
    assert hidden_quote("Look at total(-5).", evidence) == "total(-5)"
    assert hidden_quote("Look at negative totals.", evidence) is None


def test_older_evidence_has_its_caveat_and_its_copied_values_as_findings():
    hint = Hint("copied", "is from a case", "a.py", 3)
    evidence = Evidence.model_validate(EVIDENCE | {"caveat": "Beware.", "copied": [vars(hint)]})
    assert ([one.text for one in evidence.findings], evidence.hints) == (["Beware."], [hint])


def test_a_role_gets_only_what_it_sees():
    material = {"task": {"task": "Do it."}, "change": {"diff": "+ a"}}
    assert (
        Role("a", "{task} {diff}", frozenset(material), "answer").render(material) == "Do it. + a"
    )
    with pytest.raises(KeyError, match="diff"):
        Role("a", "{task} {diff}", frozenset({"task"}), "answer").render(material)
    with pytest.raises(ValueError, match="may not work on the source"):
        run_role(REVIEWER, {}, None, None, None, start=None, style="tools", seed=0, follow_up=None)


def test_a_role_can_have_a_model_of_its_own(examples):
    settings = Settings(models={"reviewer": "large", "namer": "small"})
    assert (model_of(REVIEWER, settings), model_of(CODER, settings)) == ("large", None)
    with pytest.raises(SupervisorError, match="no role") as caught:
        model_of(CODER, Settings(models={"reviwer": "large"}))
    assert caught.value.remedy == "Did you mean reviewer?"


def test_every_role_is_documented_with_what_it_sees():
    for role in all_roles():
        [row] = (line for line in PAGE.splitlines() if line.startswith(f"| `{role.name}` |"))
        assert set(row.split("|")[3].strip().split(", ")) == role.sees
