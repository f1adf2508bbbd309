"""Choosing servers, models and keys on the settings page."""

import re
import stat
from contextlib import closing

import pytest

from supervisor.errors import SupervisorError
from supervisor.settings import load_settings
from tests.support.model_server import ModelServer, refuses

KEY = "sk-never-shown-0123456789"


@pytest.fixture
def other():
    with closing(ModelServer()) as started:
        yield started


def save(client, **form):
    answer = client.post("/settings", data=form)
    while answer.headers.get("location", "").startswith("/chores/") or "data-job" in answer.text:
        answer = client.get(answer.headers.get("location") or answer.url)
    return answer


def refused_field(answer):
    assert answer.status_code == 409
    return re.search(r'data-field="(\w+)"', answer.text)[1]


def keys_sent(server):
    return {headers["Authorization"].removeprefix("Bearer ") for headers in server.headers}


def test_without_a_model_the_test_is_not_green(client, monkeypatch):
    monkeypatch.setattr("supervisor.cycles.checkup.local_weights", lambda *_: None)
    text = save(client, then_test=True).text
    assert "No model is connected" in text
    assert "good" not in text


def test_a_model_and_an_examiner_are_chosen_from_those_found(client, rows, server, other):
    server.models, other.models = ["small", "large"], ["strict"]
    ports = {"model_ports": (server.port, other.port)}
    rows.home.settings = rows.home.settings.model_copy(update=ports)
    offers = re.findall(r'<option value="(http\S+ \w+)"', client.get("/settings").text)
    assert offers == [f"{server.url} small", f"{server.url} large", f"{other.url} strict"]
    client.post("/settings/found", data={"offer": offers[1], "role": "coder"})
    for offer, examiner in ((offers[2], (other.url, "strict")), (offers[0], (None, "small"))):
        client.post("/settings/found", data={"offer": offer, "role": "examiner"})
        for settings in (rows.home.settings, load_settings()):
            assert (settings.base_url, settings.model) == (server.url, "large")
            assert (settings.examiner_base_url, settings.examiner_model) == examiner


def test_each_key_reaches_its_own_server_and_one_private_file(client, rows, server, other):
    other.script = [refuses(401, f"Bad key {KEY}-2")]
    examiner = {"examiner_base_url": other.url, "examiner_api_key": f"{KEY}-2"}
    text = save(client, base_url=server.url, api_key=KEY, **examiner, then_test=True).text
    assert "The model: good" in text
    assert "The examiner: not working" in text
    assert (keys_sent(server), keys_sent(other)) == ({KEY}, {f"{KEY}-2"})
    assert KEY not in text + client.get("/settings").text + client.get("/log").text
    files = (path for path in rows.home.folder.rglob("*") if path.is_file())
    [holder] = [path for path in files if KEY.encode() in path.read_bytes()]
    assert (holder.name, stat.S_IMODE(holder.stat().st_mode)) == ("keys.json", 0o600)


@pytest.mark.parametrize("is_by_hand", [False, True])
def test_a_key_stays_until_its_address_changes(client, rows, server, other, is_by_hand):
    if is_by_hand:
        text = f'base_url = "{server.url}"\napi_key = "{KEY}"\n'
        (rows.home.folder / "config.toml").write_text(text)
    else:
        save(client, base_url=server.url, api_key=KEY)
    save(client, base_url=f"{server.url}/", model="scripted")
    assert load_settings().api_key.get_secret_value() == KEY
    save(client, base_url=other.url, then_test=True)
    assert keys_sent(other) == {"none"}
    save(client, base_url=server.url)
    assert (rows.home.settings.api_key, load_settings().api_key) == (None, None)


def test_a_key_can_be_removed(client, rows, server):
    save(client, base_url=server.url, api_key=KEY)
    save(client, base_url=server.url, removed="api_key")
    assert rows.home.settings.api_key is None
    assert KEY not in (rows.home.folder / "keys.json").read_text()


def test_a_saved_key_does_not_follow_an_address_set_elsewhere(client, server, other, monkeypatch):
    save(client, base_url=server.url, api_key=KEY)
    monkeypatch.setenv("COLDFRAME_BASE_URL", other.url)
    assert load_settings().api_key is None


@pytest.mark.parametrize(
    ("variable", "form", "field"),
    [
        ("COLDFRAME_API_KEY", {}, "base_url"),
        ("OPENAI_API_KEY", {"provider": "openai"}, "api_key"),
    ],
)
def test_a_key_of_the_environment_goes_to_no_new_address(
    client, server, monkeypatch, variable, form, field
):
    monkeypatch.setenv(variable, KEY)
    assert refused_field(save(client, base_url=server.url, **form, then_test=True)) == field
    assert (server.headers, load_settings().base_url) == ([], None)


def test_a_field_that_the_environment_sets_says_so_and_stays(model, client, rows, other):
    text = client.get("/settings").text
    assert "is set by <code>COLDFRAME_BASE_URL</code>" in text
    assert re.findall(r'name="(\w+)"[^>]* disabled', text) == ["base_url"]
    chosen = client.post("/settings/found", data={"offer": f"{other.url} m", "role": "coder"})
    assert refused_field(chosen) == "base_url"
    save(client, model="scripted", api_key=KEY, then_test=True)
    assert (rows.home.settings.base_url, KEY in keys_sent(model)) == (model.url, True)


@pytest.mark.parametrize(
    ("form", "field"),
    [
        ({"base_url": "localhost:1"}, "base_url"),
        ({"examiner_base_url": f"http://me:{KEY}@[x"}, "examiner_base_url"),
        ({"provider": "other"}, "provider"),
        ({"api_key": KEY}, "api_key"),
        ({"base_url": "http://127.0.0.1:1", "api_key": f"{KEY}é"}, "api_key"),
    ],
)
def test_a_wrong_value_is_refused_at_its_field_and_nothing_is_saved(client, rows, form, field):
    answer = save(client, model="new", **form)
    assert (refused_field(answer), KEY in answer.text) == (field, False)
    assert (rows.home.settings.model, load_settings().model) == (None, None)


def test_saving_keeps_the_rest_of_the_file_and_an_addresss_password(client, rows, server):
    url = server.url.replace("//", "//me:secret@")
    text = f'# Mine\nbase_url = "{url}"  # upstairs\n\n[prices]\nm = [3, 15]\n'
    (config := rows.home.folder / "config.toml").write_text(text)
    save(client, base_url=server.url, model='a "b"')
    assert (load_settings().model, load_settings().base_url) == ('a "b"', url)
    assert set(text.splitlines()) <= set(config.read_text().splitlines())
    assert "me:secret" not in client.get("/settings").text


def test_a_damaged_file_of_keys_is_named_without_its_content(rows):
    (rows.home.folder / "keys.json").write_text(f'{{"api_key": "{KEY}"}}')
    with pytest.raises(SupervisorError, match=r"keys\.json is damaged\.$"):
        load_settings()


def test_a_refused_key_is_named_by_its_own_variable(client, server, other):
    server.script = other.script = [refuses(401, "Wrong key")]
    text = save(client, base_url=server.url, examiner_base_url=other.url, then_test=True).text
    assert re.findall(r"Set (\w+)", text) == ["COLDFRAME_API_KEY", "COLDFRAME_EXAMINER_API_KEY"]


def test_the_scoring_model_has_a_server_and_a_key_of_its_own(client, rows, server, other):
    scoring = {"scoring_base_url": other.url, "scoring_api_key": f"{KEY}-2"}
    text = save(client, base_url=server.url, api_key=KEY, **scoring, then_test=True).text
    assert "The scoring model: good" in text
    assert (keys_sent(server), keys_sent(other)) == ({KEY}, {f"{KEY}-2"})
    client.post("/settings/found", data={"offer": f"{server.url} small", "role": "scoring"})
    found = load_settings()
    assert (found.scoring_base_url, found.scoring_model, found.scoring_api_key) == (
        None,
        "small",
        None,
    )
