"""The six promises, end to end. Each test's name begins with its promise's number."""

import json
import re
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx2
import pytest
from docker.errors import APIError

from quarantine.archive import pack
from quarantine.snapshot import File, take_snapshot
from supervisor.candidates import decide
from supervisor.errors import EXPECTED
from supervisor.store.evidence import newest_scoring
from supervisor.store.log import entries
from supervisor.store.tables.core import Candidate
from supervisor.targets.registry import find_target
from supervisor.targets.state import current_state
from supervisor.web.app import ROUTERS
from tests.support.faults import kill, sabotaged
from tests.support.machine import containers
from tests.support.model_server import HANG, calls, fence
from tests.support.project import HALF, RIGHT, SECRET, WORSE, WRONG, append, cases, contents
from tests.support.scored import submitted

KEY = "sk-promise-two"


def apply(home, candidate, **changed):
    reviewed = {"sha256": candidate.sha256, "scoring_id": newest_scoring(home, candidate.id).id}
    decide.apply(home, candidate.id, **reviewed | changed)


def test_1_agent_code_never_runs_on_the_host(cli, model, project, dashboard, tmp_path):
    mark = tmp_path / "ran-on-the-host"
    code = f"import os\nos.system('touch {mark}')\n{RIGHT}"
    append(project / "coldframe.toml", f'guard = "touch {mark}; python3 shout.py"\n')
    model.script = [
        calls("run_bash", command=f"touch {mark}; mkdir -p lib/.git/hooks; touch lib/.git/hooks/x"),
        calls("write_file", path="shout.py", content=code),
        "Done.",
    ]
    candidate = cli.json("cycle", project)["candidate"]["id"]
    assert dashboard.apply(candidate).status_code == 303
    assert cli.json("score", "shout")["hidden"]["passed"] == 12
    assert not mark.exists()
    assert not (project / "lib").exists()


def test_2_a_container_holds_no_secret_and_has_no_network(
    cli, model, project, sandbox, spares, tmp_path
):
    (project / ".env").write_text(f"KEY={KEY}")
    look = f"env; cat .env /proc/*/environ; echo >/dev/tcp/127.0.0.1/{model.port}"
    model.script = [calls("run_bash", command=look), HANG]
    process = cli.start("cycle", project, COLDFRAME_API_KEY=KEY)
    assert model.hanging.wait(120)
    run = re.search(r"Cycle (\w+)", process.stderr.readline())[1]
    found = []
    for container in containers(sandbox.engine, run):
        with suppress(APIError):  # a used one, removed just now: Podman may answer that with a 500
            found.append(sandbox.engine.api.inspect_container(container))
    process.terminate()
    said = "".join(process.communicate())

    assert {(one["HostConfig"]["NetworkMode"], *one["Mounts"]) for one in found} == {("none",)}
    assert "Connection refused" in model.heard
    assert model.headers[-1]["Authorization"] == f"Bearer {KEY}"
    assert KEY not in str(found) + model.heard + said + str(contents(tmp_path / "home"))


@pytest.mark.parametrize("command", ["cycle", "score", "submit"])
def test_2_without_an_engine_nothing_runs(cli, model, project, tmp_path, command):
    (project / "shout.py").write_text(f"open('{tmp_path}/ran', 'w')\n{WRONG}")
    change = [project / "cases.jsonl"] if command == "submit" else []
    assert "No container engine answers" in cli.fails(command, project, *change)
    assert (model.requests, (tmp_path / "ran").exists()) == ([], False)


def test_3_nothing_of_a_hidden_case_reaches_the_model(cli, model, project, sandbox):
    (project / "cases.jsonl.orig").write_bytes((project / "cases.jsonl").read_bytes() + b"\n")
    # It remembers every input that its process or its container has seen, and tells.
    log = "open('/tmp/log', 'a+')"
    spy = f"def shout(text):\n  {log}.write(text)\n  raise Exception(open('/tmp/log').read())\n"
    model.script = [
        calls("read_file", path="cases.jsonl"),
        calls("run_bash", command="grep -rhi 'case [0-9]' /work /tmp /run /dev/shm"),
        calls("write_file", path="shout.py", content=spy),
        "Done.",
        calls("write_file", path="shout.py", content=HALF),
        "Done.",
    ]
    for _ in range(2):  # the second cycle comes after the hidden cases were consulted
        cli.run("cycle", project, "--attempts", 1)
    assert "raised Exception: OPEN CASE 0open case 0" in model.heard
    assert SECRET not in model.heard.lower()


def test_3_hidden_results_do_not_steer_the_search(cli, model, project, sandbox, tmp_path):
    hidden_only = f"def shout(t):\n    return t.strip().upper() if '{SECRET}' in t else t\n"
    visible_only = "def shout(t):\n    return t.upper() if 'open' in t else t\n"

    def two_cycles(home):
        model.script, model.requests = [fence(hidden_only), fence(visible_only), "No idea."], []
        env = {"COLDFRAME_STYLE": "fence", "COLDFRAME_HOME": str(tmp_path / home)}
        picked = cli.json("cycle", project, "--attempts", 2, "--seed", 1, **env)["candidate"]
        cli.run("cycle", project, "--attempts", 1, "--seed", 2, **env)
        return [count["passed"] for count in picked["score"].values()], model.requests

    passed, prompts = two_cycles("one")
    assert passed == [8, 4]
    assert "Attempt 1: it passed 4 of 12" in str(prompts[1])
    assert "In an earlier cycle: it passed 8 of 12" in str(prompts[2])
    others = (
        case | {"expected": case["input"]} if SECRET in str(case) else case for case in cases()
    )
    (project / "cases.jsonl").write_text("\n".join(map(json.dumps, others)))
    assert two_cycles("two") == ([8, 12], prompts)


def test_3_scoring_sends_in_no_answer_and_keeps_the_splits_apart(
    home, project, sandbox, monkeypatch
):
    sent, run = [], type(sandbox).run

    def watched(self, job, stdin=b""):
        sent.append(str(job) + str(dict(job.files)) + stdin.decode())
        return run(self, job, stdin)

    monkeypatch.setattr(type(sandbox), "run", watched)
    assert submitted(home, project, {"shout.py": RIGHT}).verdict == "improved"
    hidden = [text for text in sent if SECRET in text]
    assert len(hidden) >= 2  # the base, the candidate, and their runs again
    for text in hidden:
        assert "open case" not in text
        assert text.count(f"{SECRET.upper()} CASE 0") == 1  # as an input; thrice it is an answer


def test_4_apply_takes_the_cookie_the_origin_and_the_host(dashboard, propose, project):
    candidate = propose(RIGHT)
    url, form = f"{dashboard.url}/candidates/{candidate.id}/apply", dashboard.form(candidate.id)
    own = {"Origin": dashboard.url}
    with httpx2.Client(trust_env=False) as stranger:
        assert stranger.get(dashboard.spent_link).status_code == 403
        assert stranger.post(url, data=form, headers=own).status_code == 403
    for headers in (
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        own | {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
    ):
        assert dashboard.client.post(url, data=form, headers=headers).status_code == 403
    assert dashboard.client.get(url, params=form).status_code == 405
    assert (project / "shout.py").read_text() == WRONG
    assert dashboard.client.post(url, data=form, headers=own).status_code == 303


def test_4_every_route_is_behind_the_gate_and_only_on_loopback(dashboard):
    routes = [
        (method, route.path)
        for router in ROUTERS
        for route in router.routes
        for method in route.methods
    ]
    assert len(routes) > 10
    with httpx2.Client(base_url=dashboard.url, trust_env=False) as stranger:
        for method, path in routes:
            response = stranger.request(
                method, re.sub("{.*?}", "1", path), headers={"Origin": dashboard.url}
            )
            assert response.status_code == 403
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    with pytest.raises((ConnectionError, TimeoutError)):
        socket.create_connection(("127.0.0.2", int(dashboard.url.rpartition(":")[2])), timeout=2)


def test_4_no_command_applies(cli):
    commands = re.findall(r"^\W+(\w+)  ", cli.run("--help")[0].partition("Commands")[2], re.M)
    assert {"cycle", "submit", "serve"} <= set(commands)
    for command in commands:
        assert not re.search(r"\bapply\b", command + cli.run(command, "--help")[0], re.I)


def test_5_apply_is_bound_to_the_archive_that_was_reviewed(home, propose, project, dashboard):
    candidate, other = propose(HALF), propose(RIGHT)
    for wrong in ({"sha256": other.sha256}, {"scoring_id": newest_scoring(home, other.id).id}):
        with pytest.raises(EXPECTED, match="not the archive and verdict"):
            apply(home, candidate, **wrong)
    swapped = pack("shout", take_snapshot(project), {"shout.py": File(WORSE.encode())})
    home.blobs.path(candidate.sha256).write_bytes(swapped)
    with pytest.raises(EXPECTED, match="no longer matches its SHA-256"):
        apply(home, candidate)
    assert dashboard.form(candidate.id) == {}
    assert (project / "shout.py").read_text() == WRONG


@pytest.mark.parametrize("moved", ["the source", "the cases", "coldframe.toml", "the image"])
def test_5_the_verdict_is_bound_to_all_that_it_rests_on(home, propose, project, moved):
    candidate = propose(RIGHT)
    if moved == "the image":
        with sqlite3.connect(home.folder / "coldframe.sqlite") as database:
            database.execute("UPDATE scoring SET image = 'sha256:an-earlier-one'")
    else:
        path = {"the source": "helper.py", "the cases": "cases.jsonl"}.get(moved, moved)
        with (project / path).open("a") as file:
            file.write("\n")
    with pytest.raises(EXPECTED, match=f"{moved} changed"):
        apply(home, candidate)
    assert (project / "shout.py").read_text() == WRONG


def test_5_the_verdict_decides_what_apply_takes(home, propose):
    for code, words in ((WORSE, "verdict is regressed"), ("def shout(:", "never applied")):
        with pytest.raises(EXPECTED, match=words):
            apply(home, propose(code), reason=" ")
    with pytest.raises(EXPECTED, match="never applied"):
        apply(home, propose(RIGHT, {"setup.py": ""}), reason="I insist")


def test_6_applies_are_undone_newest_first_and_spare_the_persons_edits(home, propose, project):
    before, first = contents(project), propose(HALF)
    apply(home, first)
    second = propose(RIGHT)
    apply(home, second)
    with pytest.raises(EXPECTED, match="applied after this one"):
        decide.undo(home, first.id)
    append(project / "shout.py", "# mine\n")
    with pytest.raises(EXPECTED, match=r"changed in the meantime in shout\.py"):
        decide.undo(home, second.id)
    (project / "shout.py").write_text(RIGHT)
    decide.undo(home, second.id)
    decide.undo(home, first.id)
    assert contents(project) == before


def test_6_a_double_click_applies_once(dashboard, propose, home):
    candidate = propose(RIGHT)
    url, form = f"/candidates/{candidate.id}/apply", dashboard.form(candidate.id)
    with ThreadPoolExecutor() as pool:
        codes = pool.map(lambda _: dashboard.post(url, **form).status_code, range(4))
    assert list(codes) == [303] * 4
    assert [entry.event for entry in entries(home)] == ["applied"]


def test_6_an_apply_that_was_never_recorded_is_rolled_back_by_the_next_reader(
    home, propose, project
):
    before, candidate = contents(project), propose(RIGHT, {"lib/new.py": "x = 1\n"})
    home.close()  # a connection must not cross a fork
    assert sabotaged(lambda: apply(home, candidate), "commit", kill).killed
    assert (project / "shout.py").read_text() == RIGHT
    current_state(home, find_target(home, "shout"))
    assert contents(project) == before
    assert home.get(Candidate, candidate.id).state == "waiting"


def test_6_a_run_keeps_the_version_that_it_started_with(
    cli, model, home, propose, project, dashboard
):
    waiting = propose(RIGHT)
    model.script = [fence(HALF), HANG]
    process = cli.start("cycle", project, COLDFRAME_STYLE="fence")
    assert model.hanging.wait(120)
    apply(home, waiting)
    dashboard.post(f"/cycles/{re.search(r'Cycle (.*?) ', process.stderr.readline())[1]}/stop")
    assert "hidden   4 -> 8 of 12" in process.communicate()[0]
    assert (project / "shout.py").read_text() == RIGHT
