"""No key is kept or shown, even when the server that was sent it says it back."""

import logging
import re
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from a2a.helpers import new_text_message

from supervisor.api import Goals
from supervisor.errors import SupervisorError
from supervisor.goals.define import datasources
from supervisor.progress import Silent
from tests.support import claude_server, github_server
from tests.support.a2a_server import A2AServer
from tests.support.dashboard import Dashboard
from tests.support.goals import SCORE, Brain, Rows, add
from tests.support.json_server import JsonServer, reply
from tests.support.model_server import calls, refuses
from tests.support.project import HALF, RIGHT
from tests.support.stored import files_in, rows_in

KEY, CLAUDE, GITHUB = "sk-proj-4f9a/Qx+77", claude_server.KEY, github_server.TOKEN
A2A, SOURCE, HOOK, PASSWORD = "a2a-7c1d9e02", "src-55aa01bc", "hook-T0B1x9z", "pw-93kd02ls"
KEYS = [KEY, CLAUDE, GITHUB, A2A, SOURCE, HOOK, PASSWORD]


@pytest.fixture
def servers(postgres, model, sandbox, monkeypatch):
    """One of each kind, configured with its key."""

    async def repeats(job, context):
        await job.event_queue.enqueue_event(new_text_message(f"A2A was sent {A2A}"))

    with ExitStack() as stack:
        kinds = {
            "claude": claude_server.ClaudeServer(),
            "github": github_server.GitHubServer(),
            "a2a": A2AServer(repeats),
            "hook": JsonServer(),
            "source": JsonServer(),
        }
        all_ = SimpleNamespace(**{k: stack.enter_context(closing(v)) for k, v in kinds.items()})
        all_.hook.answer = lambda heard: reply(500, {"no such hook": heard.path})
        all_.source.answer = lambda heard: reply(200, {"said": heard.headers["authorization"]})
        settings = {
            "DATABASE_URL": postgres.replace("@", f":{PASSWORD}@"),
            "API_KEY": KEY,
            "CLAUDE_URL": all_.claude.url,
            "GITHUB_URL": all_.github.url,
            "GITHUB_REPO": github_server.REPO,
            "GITHUB_TOKEN": GITHUB,
            "A2A_URL": all_.a2a.url,
            "A2A_TOKEN": A2A,
            "WEBHOOK_URL": f"{all_.hook.url}/{HOOK}",
        }
        for name, value in settings.items():
            monkeypatch.setenv(f"COLDFRAME_{name}", value)
        monkeypatch.setenv("ANTHROPIC_API_KEY", CLAUDE)
        monkeypatch.setenv("SOURCE_TOKEN", SOURCE)
        yield all_


def in_the_terminal(cli, model, project):
    """What a cycle that is refused and then goes on, and a goal's run, print."""
    model.script = [refuses(401, f"Refused {KEY}")]
    said = [*cli.run("cycle", project, "--attempts", 1, code=1)]
    write = calls("write_file", path="shout.py", content=f"{HALF}# Wrote {KEY}\n")
    model.script = [write, f"Replied {KEY}"]
    said += cli.run("cycle", project, "--attempts", 1)
    review = {"verdict": "pass", "reason": f"Reviewed {KEY}"}
    task = {"title": f"Planned {KEY}", "task": "Trim it."}
    Brain(model, work=[{"shout.py": RIGHT}], review=[review], task=[task])
    said += cli.run("run", goal := add(cli, project, "--dim", *SCORE))
    return [*said, *cli.run("goal", "show", goal)]


def with_other_agents(servers, rows):
    """Each of them, and each source with a key, first fails and then answers."""
    servers.github.add(f"Titled {GITHUB}")
    datasources.add(rows.home, "issues", "github", [], Silent())
    options = [f"url={servers.source.url}", "key=said", "token_env=SOURCE_TOKEN"]
    datasources.add(rows.home, "said", "http", options, Silent())
    servers.github.before["create"] = [github_server.refusal(401, f"GitHub refused {GITHUB}")]
    refusal = claude_server.error(400, "invalid_request_error", f"Claude refused {CLAUDE}")
    passes = '{"verdict": "pass"}'
    servers.claude.script = [passes, refusal, passes, f"Claude was sent {CLAUDE}"]
    with Goals() as goals:
        for agent in ("claude_api", "github_issue", "a2a"):
            goal = goals.add("Close them", dims=["issues:max:0", "said:present"], agent=agent)
            goals.step(goal.id)
            while rows.asks("task"):
                rows.answer("task")
                try:
                    goals.step(goal.id)
                except SupervisorError:
                    goals.step(goal.id)


def on_the_dashboard(cli):
    """Every page that a link leads to, and what the server prints."""
    dashboard, pages, links = Dashboard(cli), {}, {"/"}
    with closing(dashboard.client):
        while links := links - pages.keys():
            link = links.pop()
            pages[link] = dashboard.client.get(link).text
            links |= set(re.findall(r'href="(/(?!static)[^"#]*)', pages[link]))
    dashboard.process.terminate()
    return [*pages.values(), *dashboard.process.communicate()]


def test_no_key_is_stored_logged_or_shown(servers, model, project, cli, caplog):
    caplog.set_level(logging.INFO)
    places = {"terminal": in_the_terminal(cli, model, project)}
    with closing(Rows()) as rows:
        with_other_agents(servers, rows)
        places |= {"pages": on_the_dashboard(cli), "files": files_in(rows.home), "log": caplog.text}
        places["rows"] = [tuple(row) for table in rows_in(rows.home).values() for row in table]
    places["sent"] = [model.requests, servers.claude.requests, [h.body for h in servers.hook.heard]]
    texts = {place: repr(found) for place, found in places.items()}
    assert [(place, key) for place in texts for key in KEYS if key in texts[place]] == []

    echoes = {
        "terminal": ["Refused", "Planned", "Reviewed"],
        "files": ["Wrote"],
        "pages": ["Wrote", "Replied", "Claude was sent", "A2A was sent", "Bearer"],
        "rows": ["Titled", "GitHub refused", "Claude refused"],
    }
    assert [w for place in echoes for w in echoes[place] if f"{w} [key]" not in texts[place]] == []
    assert "The webhook answered 500" in texts["terminal"]
