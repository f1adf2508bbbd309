"""Each source gives the right value, or unknown with a cause."""

import sqlite3
from contextlib import closing

import pytest

from supervisor.errors import SupervisorError
from supervisor.goals.define.spec import parse_dim, read_spec
from supervisor.goals.sources.catalogue import read, source_from
from supervisor.goals.sources.scene import Scene
from supervisor.progress import Silent
from supervisor.settings import Settings
from tests.support.json_server import JsonServer, reply
from tests.support.paths import ROOT
from tests.support.project import workbook, write_files


@pytest.fixture
def look(tmp_path):
    def observe(kind, content=None, **options):
        if content is not None:
            write_files(tmp_path, {options.setdefault("path", "data"): content})
        source = source_from(tmp_path, {"kind": kind, **options}).anchored(tmp_path)
        return read(source, Scene(Settings(), Silent()))

    return observe


@pytest.mark.parametrize(
    "content",
    [
        "month,revenue\nMay,900\nJune,1200.5\n",
        'Revenue\n\nMonth,REVENUE \r\nMay,900\r\nJune,"$1,200.50"\r\n,\r\n',
        "month;revenue\nMay;900\nJune;1.200,50 €\n".encode("utf-16"),
        "\ufeffrevenue\n900\n1200.5",
        workbook([["month", "revenue"], ["May", 900], ["June", 1200.5], ["Total", 2100.5]]),
    ],
    ids=["clean", "titled", "european", "one column", "workbook"],
)
def test_a_table_as_people_save_it(look, content):
    picks = {"last": 1200.5, "first": 900, "sum": 2100.5, "mean": 1050.25, "count": 2}
    picks["newest"] = 1200.5
    assert {row: look("file", content, column="revenue", row=row).value for row in picks} == picks


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("month,revenue\nMay,\nJune,\n", "there is no value under revenue"),
        ("month;revenue\nMay;950 €\nJune;1.200 €\n", "could have decimals or thousands"),
        ("month,revenue\nAug 2026,5\nSep 2026,6\nOctber 2026,7\n", 'line 4: "Octber 2026" is not'),
        ("month,revenue\nAug 2026,5\nSep 2026,6\nOct,7\n", 'line 4: "Oct" is not a date like'),
        ("day,revenue\n01/02/2026,5\n02/01/2026,6\n", "so line 2 or 3 is the newest"),
        ("shop,revenue\nNorth,5\nSouth,6\nAll,11\n", "line 4: its value is the sum"),
        ("shop,revenue\nNorth,5\nSouth,6\n,12\n", "line 4: it has no label"),
        ("revenue\n5\n6\n7\n18\n", "line 5: its value is the sum"),
        ("month,revenue\n", "no row below the header"),
        ("month,revenu\nMay,5\n", "Did you mean revenu?"),
        ("month,revenue\nMay,1,200\n", "line 2: it has more cells than the header"),
        ("month;revenue\nMay;1,200\n", "could have decimals or thousands"),
        ("revenue,Revenue\n1,2\n", "two columns"),
        ("", "has no column"),
    ],
)
def test_a_doubtful_cell_is_unknown_and_never_zero(look, content, cause):
    seen = look("file", content, column="revenue")
    assert (seen.value, cause in seen.evidence) == (None, True), seen


def test_json_text_and_existence(look):
    document = '{"weeks": [{"n": 3}, {"n": 0, "ok": true, "gone": null}], "nan": NaN}'
    keys = {"weeks.-1.n": 0, "$.weeks[0].n": 3, "weeks": 2, "weeks.1.ok": True}
    keys |= dict.fromkeys(["weeks.1.gone", "weeks.2", "weeks.0.n.x", "week", "nan", "weeks.0"])
    assert {key: look("file", document, key=key).value for key in keys} == keys
    assert look("file", " 41\n").value == "41"
    assert [look("file", path=path, exists=True).value for path in ("data", "no")] == [True, False]
    assert "There is no file" in look("file", path="no").evidence


def test_http(look, monkeypatch):
    with closing(JsonServer()) as server:
        server.answer = lambda heard: reply(200, {"users": {"active": 7}})
        monkeypatch.setenv("STATS", "sesame")
        seen = look("http", url=server.url, key="users.active", token_env="STATS")
        assert (seen.value, "sesame" in seen.evidence) == (7, False)
        assert server.heard[0].headers["authorization"] == "Bearer sesame"
        server.answer = lambda heard: reply(503, {"users": {"active": 0}})
        assert look("http", url=server.url, key="users.active").value is None
    assert "does not answer" in look("http", url=server.url).evidence


def test_sql_on_sqlite_cannot_write(look, tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.executescript("CREATE TABLE t (n); INSERT INTO t VALUES (2), (3)")
    writes = [
        "DELETE FROM t RETURNING 1",
        f"VACUUM INTO '{tmp_path}/copy'",
        "SELECT 1; DROP TABLE t",
    ]
    for query in (*writes, "SELECT n FROM t", "SELECT max(n) FROM t WHERE n > 9"):
        assert look("sql", path="db", query=query).value is None
    assert look("sql", path="db", query="SELECT sum(n) FROM t").value == 5
    assert look("sql", path="absent", query="SELECT 1").value is None
    assert [path.name for path in tmp_path.iterdir()] == ["db"]


def test_plugins_come_from_the_folder_and_from_entry_points(look, tmp_path, monkeypatch):
    code = (
        "from supervisor.api import Seen, Source\nclass It(Source):\n    kind = {!r}\n"
        "    n: int = 1\n    def read(self, scene): return Seen(12 / self.n)\n"
    )
    write_files(
        tmp_path,
        {
            "plugins/a.py": code.format("mine"),
            "plugins/b.py": code.format("file"),
            "plugins/c.py": "import nothing_of_the_kind",
            "site/theirs.py": code.format("theirs"),
            "site/theirs-1.dist-info/METADATA": "Name: theirs\nVersion: 1\n",
            "site/theirs-1.dist-info/entry_points.txt": "[coldframe.sources]\ntheirs = theirs:It\n",
        },
    )
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert (look("mine", n="4").value, look("theirs").value, look("file", "9").value) == (
        3,
        12,
        "9",
    )
    assert "ZeroDivisionError" in look("mine", n=0).evidence
    with pytest.raises(SupervisorError, match=r"no source 'c'\. The plugin c\.py failed to load"):
        look("c")


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("score:min:90%", {"min": 0.9}),
        ("coverage:min:90%", {"min": 90}),
        ("revenue:range:2,000:$12,500.50", {"min": 2000, "max": 12500.5}),
        ("t:range:-1:2.5", {"min": -1, "max": 2.5}),
        ("url:match:http://a", {"match": "http://a"}),
        ("notes:present", {"present": True}),
    ],
)
def test_dimensions_by_flag(text, fields):
    assert parse_dim(text).model_dump(exclude_defaults=True, exclude={"name"}) == fields


@pytest.mark.parametrize(
    "text", ["score", "a:min:", "a:min:nan", "a:min:2,5", "a:mn:1", "a:range:2:1", ":min:1"]
)
def test_a_wrong_flag_is_named(text):
    with pytest.raises(SupervisorError, match=text):
        parse_dim(text)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('[[dimensions]]\nname = "a"\nmni = 1', "`dimensions.1.mni` is not a known key"),
        ('[[dimensions]]\nname = "a"', "needs one threshold"),
        ('[[dimensions]]\nname = "a"\nmin = 1\nevery = 5', "should have a unit"),
        ('deadline = "soon"', "should be a date"),
        ('[[subgoals]]\ntext = "a"\n' * 6, "at most 5"),
        ("text = ", "not valid TOML"),
    ],
)
def test_a_wrong_goal_file_is_explained(tmp_path, lines, words):
    with pytest.raises(SupervisorError, match=words):
        read_spec(write_files(tmp_path, {"g.toml": f'text = "A"\n{lines}'}) / "g.toml")


def test_the_example_goals_can_be_read():
    wishes = [read_spec(path) for path in ROOT.glob("docs/how-to/goals/*.toml")]
    assert [bool(spec.dimensions or spec.subgoals) for spec in wishes] == [True] * 3
