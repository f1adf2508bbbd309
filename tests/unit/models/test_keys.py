"""Keys and passwords are taken out of what is kept or shown."""

import json

import pytest

from supervisor.errors import SupervisorError, Unobservable
from supervisor.goals.sources.sql import Query
from supervisor.models.redact import without_keys
from supervisor.settings import Settings
from supervisor.store.home import Home

KEY = "sk-proj-4f9a/Qx+77"
PASSWORD = "pw-93kd02ls"


@pytest.mark.parametrize("escaped", ["/", "\\/", "\\u002F"])
def test_a_key_is_found_however_json_spells_it(escaped):
    arguments = json.dumps({"content": KEY}).replace("/", escaped)
    assert json.loads(without_keys(arguments, [KEY])) == {"content": "[key]"}
    nested = json.loads(without_keys(json.dumps([arguments]).replace("/", "\\/"), [KEY]))
    assert json.loads(nested[0]) == {"content": "[key]"}


@pytest.mark.parametrize("key", ["x", "EMPTY", "ollama", "anything", "12345678", "", None])
def test_a_placeholder_key_leaves_the_models_code_alone(key):
    code = "x = EMPTY or ollama or anything or 12345678"
    assert without_keys(code, [key]) == code


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:{password}@/db?host={folder}",
        "postgresql://me@/db?host={folder}&password={password}",
        "postgresql://me:a@{password}@127.0.0.1/db",
        "postgre:me:{password}",
    ],
)
def test_a_database_that_cannot_be_opened_is_named_without_its_password(url, tmp_path, monkeypatch):
    monkeypatch.setenv("COLDFRAME_DATABASE_URL", url.format(password=PASSWORD, folder=tmp_path))
    with pytest.raises(SupervisorError) as of_home:
        Home(Settings())
    with pytest.raises(Unobservable) as of_source:
        Query(query="SELECT 1", url_env="COLDFRAME_DATABASE_URL").read(None)
    assert PASSWORD not in f"{of_home.value} {of_source.value}"
