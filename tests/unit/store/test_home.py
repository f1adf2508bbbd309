"""Settings, and the database."""

import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlmodel import SQLModel, create_engine

from supervisor.errors import SupervisorError
from supervisor.settings import load_settings
from supervisor.store.database import MIGRATIONS
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow
from supervisor.store.tables.goals import Goal
from supervisor.store.tables.queue import Night


@pytest.fixture
def config(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home/config.toml"


def test_the_environment_comes_before_the_file(config, monkeypatch):
    config.write_text('model = "a"\nimage = "b"\nmodel_ports = [1]\ndocker_host = "unix:///c"')
    monkeypatch.setenv("COLDFRAME_MODEL", "z")
    monkeypatch.setenv("COLDFRAME_MODEL_PORTS", "2, 3")
    monkeypatch.delenv("DOCKER_HOST")
    found = load_settings()
    assert (found.model, found.image, found.model_ports) == ("z", "b", (2, 3))
    assert found.docker_host == "unix:///c"


def test_an_empty_list_of_ports_turns_discovery_off(monkeypatch):
    monkeypatch.setenv("COLDFRAME_MODEL_PORTS", "")
    assert load_settings().model_ports == ()


@pytest.mark.parametrize(
    ("text", "env", "words"),
    [
        ("modle = 'a'", {}, "Did you mean `model`?"),
        ("model = ", {}, "not valid TOML"),
        ("attempt_seconds = inf", {}, "`attempt_seconds` in"),
        ("", {"COLDFRAME_COORDINATES": "thousand"}, "Write it as JSON"),
        ("reply_tokens = 0", {}, "`reply_tokens` in"),
        (
            "",
            {"COLDFRAME_BASE_URL": "localhost:1234"},
            "COLDFRAME_BASE_URL is wrong: it should start",
        ),
        ("", {"COLDFRAME_BASE_URL": "http://[x"}, "COLDFRAME_BASE_URL is wrong"),
        ("", {"COLDFRAME_API_KEY": "sk-é"}, "COLDFRAME_API_KEY is wrong"),
        ("", {"COLDFRAME_DATABASE_URL": "nonsense"}, "not the URL of"),
    ],
)
def test_a_wrong_setting_is_named(config, monkeypatch, text, env, words):
    config.write_text(text)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SupervisorError) as raised:
        Home(load_settings())
    assert words in f"{raised.value} {raised.value.remedy}"


def test_the_migrations_give_the_tables_that_the_code_expects():
    with closing(Home(load_settings())) as home, home.database.connect() as connection:
        assert {Goal.__table__, Night.__table__} < set(SQLModel.metadata.sorted_tables)
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_newer_or_damaged_database_is_explained_and_left_alone(tmp_path):
    Home(load_settings()).close()
    path = tmp_path / "home/coldframe.sqlite"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(SupervisorError, match="newer Coldframe"):
        Home(load_settings())
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(SupervisorError, match="Cannot open the database"):
        Home(load_settings())
    assert path.read_bytes() == b"not a database" * 100


def test_a_home_of_the_first_format_opens_whole(tmp_path):
    (tmp_path / "home").mkdir()
    engine = create_engine(f"sqlite:///{tmp_path}/home/coldframe.sqlite")
    with engine.begin() as connection:
        first = Config(attributes={"connection": connection})
        first.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(first, "0001")
        connection.exec_driver_sql(
            "INSERT INTO run VALUES ('r', 't', 'b', 'c', 'c', '{}', 7, 8, NULL, 'paused', NULL, "
            "0, '', 0, 0, 1, 2, '', '', 0)"
        )
    engine.dispose()
    with closing(Home(load_settings())) as home:
        run = home.get(CycleRow, "r")
    assert (run.seed, run.status, run.via, run.held) == (7, "paused", "direct", False)
