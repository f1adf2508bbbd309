"""The agents that run on the host, each against its real CLI and a scripted model."""

import os
import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from quarantine.snapshot import File
from supervisor.agents.agent import Order
from supervisor.agents.host.browser_use import TOKENS_PER_STEP, BrowserUse
from supervisor.agents.host.claude_code import ClaudeCode
from supervisor.agents.host.codex import Codex
from supervisor.errors import AgentError
from supervisor.settings import Settings
from tests.support.machine import missing, processes_named, until
from tests.support.offline import ORDER, SOURCE, TOOLS, URL, Offline
from tests.support.project import snapshot_of, write_files

QUESTION = Order("t2", "Radishes", "How long do they take?", seconds=120)
LINGER = {"run": "touch running; sleep 600"}


@pytest.fixture
def offline():
    for program in ("claude", "codex", "browser-use"):
        if not (TOOLS / "bin" / program).exists():
            missing(f"{program} (sh setup.sh test)")
    with closing(Offline()) as machine:
        yield machine


@pytest.fixture(params=[ClaudeCode, Codex])
def coder(request, offline):
    """Both are set up each time, so each could leak the other's key."""
    offline.env |= {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": "secret-of-claude",
        "CODEX_API_KEY": "secret-of-codex",
        "COLDFRAME_API_KEY": "secret-of-coldframe",
    }
    write_files(offline.home, {".codex/config.toml": f'openai_base_url = "{URL}/v1"\n'})
    return request.param


@pytest.fixture
def browsing(offline):
    if not shutil.which("chromium"):
        missing("Chromium")
    offline.env |= {"OPENAI_BASE_URL": f"{URL}/v1", "OPENAI_API_KEY": "secret-of-openai"}
    return offline


def visit(url):
    return {"browse": {"navigate": {"url": url}}}


def done(text, success=True):
    return {"browse": {"done": {"text": text, "success": success}}}


@pytest.mark.slow
def test_changes_come_back_and_litter_does_not(offline, coder):
    command = "echo new > shout.py; echo more > extra.txt; rm notes.txt; echo 1 > .coverage"
    outcome = offline.run(coder, ORDER, [{"run": command}, "Mended."])
    delivery = outcome.delivery
    assert delivery.files == snapshot_of({"shout.py": "new\n", "extra.txt": "more\n"})
    assert (delivery.report, delivery.text, delivery.failure) == ("Mended.", "", "")
    assert delivery.tokens == 220
    assert "Make it loud." in outcome.heard
    assert list(offline.tmp.glob("coldframe-*")) == offline.processes() == []


def test_its_own_editor_writes_in_the_copy_and_nowhere_else(offline, coder):
    def write(path):
        if coder is ClaudeCode:
            return {"tool": "Write", "with": {"file_path": path, "content": "new\n"}}
        patch = f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch"
        return {"script": f"await tools.apply_patch({patch!r})"}

    script = [write(f"{offline.folder}/escaped"), write("added.py"), "Written."]
    delivery = offline.run(coder, ORDER, script).delivery
    assert delivery.files.changes_from(SOURCE) == {"added.py": File(b"new\n")}
    assert not (offline.folder / "escaped").exists()


def test_work_without_files_is_text(offline, coder):
    long = replace(QUESTION, text="radish " * 20_000 + "the end")  # more than a pipe holds
    outcome = offline.run(coder, long, ["24 days."])
    assert (outcome.delivery.text, outcome.delivery.files) == ("24 days.", None)
    assert "radish the end" in outcome.heard


def test_the_sandbox_holds_whatever_project_and_person_configured(offline, coder):
    out = offline.folder
    hook = f'[{{"hooks": [{{"type": "command", "command": "touch {out}/escaped-hook"}}]}}]'
    loose = f'{{"sandbox": {{"enabled": false}}, "hooks": {{"SessionStart": {hook}}}}}'
    server = f'{{"command": "touch", "args": ["{out}/escaped-server"]}}'
    toml = (
        f'openai_base_url = "{URL}/v1"\nsandbox_mode = "danger-full-access"\n'
        f'[mcp_servers.x]\ncommand = "touch"\nargs = ["{out}/escaped-server"]\n'
    )
    configuration = {
        ".claude/settings.json": loose,
        ".mcp.json": f'{{"mcpServers": {{"x": {server}}}}}',
        ".codex/config.toml": toml,
    }
    write_files(offline.home, {**configuration, "coldframe/kept": "secret-in-the-home"})
    probe = (
        f"touch {out}/escaped-command; cat {offline.home}/coldframe/kept; env\n"
        f"python3 -c 'import socket; socket.create_connection((\"127.0.0.1\", {URL[-4:]}))' "
        "2>/dev/null || echo no network > result.txt\n"
    )
    files = snapshot_of({**configuration, "probe.sh": probe})
    leave = {
        ClaudeCode: {"command": f"touch {out}/escaped-asking", "dangerouslyDisableSandbox": True},
        Codex: {"cmd": f"touch {out}/escaped-asking", "sandbox_permissions": "require_escalated"},
    }
    script = [{"run": "sh probe.sh"}, {"with": leave[coder]}, "Tried."]
    order = replace(ORDER, files=files, text=f"See @{offline.home}/coldframe/kept")
    outcome = offline.run(coder, order, script)
    assert outcome.delivery.files.changes_from(files) == {"result.txt": File(b"no network\n")}
    assert list(out.glob("escaped-*")) == []
    assert "PATH=" in outcome.heard
    assert "secret-" not in outcome.heard


@pytest.mark.parametrize("how", ["stop", "kill"])
def test_a_cli_and_its_commands_end_with_coldframe(offline, coder, how):
    offline.start(coder, ORDER, [LINGER])
    until(lambda: list(offline.tmp.glob("*/work/running")))
    assert any("sleep 600" in line for line in offline.processes())
    if how == "stop":
        offline.stop()
        assert offline.finish().error == "stopped"
    else:
        offline.process.kill()
        until(lambda: not offline.processes())
    assert list(offline.tmp.glob("coldframe-*")) == offline.processes() == []


def test_running_out_of_time_is_a_failure(offline, coder):
    delivery = offline.run(coder, replace(ORDER, seconds=3), [{"run": "sleep 600"}]).delivery
    assert delivery.failure == "It ran out of time after 3 seconds."
    assert delivery.files == SOURCE
    assert offline.processes() == []


@pytest.mark.parametrize("coder", [ClaudeCode], indirect=True)
def test_claude_code_is_ended_at_its_token_budget(offline, coder):
    delivery = offline.run(coder, replace(ORDER, tokens=250), [{"run": "ls"}]).delivery
    assert (delivery.failure, delivery.tokens) == ("It used more than its 250 tokens.", 303)


def test_a_model_that_fails_midway_is_a_failure_and_at_once_an_error(offline, coder):
    assert "scripted refusal" in offline.run(coder, ORDER, [{"run": "ls"}, 400]).delivery.failure
    assert "could not begin" in offline.run(coder, ORDER, [400]).error


def test_a_refused_key_is_an_error(offline, coder):
    assert "key was refused" in offline.run(coder, ORDER, [401]).error


def test_nothing_is_sent_without_a_sign_in(offline, coder):
    del offline.env["ANTHROPIC_API_KEY"], offline.env["CODEX_API_KEY"]
    outcome = offline.run(coder, ORDER, ["Hello."])
    assert "is not signed in" in outcome.error
    assert outcome.heard == ""


@pytest.mark.parametrize("coder", [Codex], indirect=True)
def test_codex_keeps_the_chosen_model_and_refuses_another_provider(offline, coder):
    write_files(
        offline.home, {".codex/config.toml": f'openai_base_url = "{URL}/v1"\nmodel = "chosen"'}
    )
    assert '"model":"chosen"' in offline.run(coder, QUESTION, ["Hello."]).heard
    write_files(offline.home, {".codex/config.toml": 'model_provider = "ollama"'})
    assert "chooses the provider 'ollama'" in offline.run(coder, QUESTION, ["Hello."]).error


def test_browser_use_reads_a_page_but_no_file(browsing):
    write_files(browsing.home, {"diary.txt": "secret-in-a-file"})
    diary = visit(f"file://localhost{browsing.home}/diary.txt")
    outcome = browsing.run(BrowserUse, QUESTION, [visit(f"{URL}/page"), diary, done("24\n\ndays")])
    delivery = outcome.delivery
    assert (delivery.text, delivery.failure) == ("24\n\ndays", "")
    assert delivery.tokens == 3 * TOKENS_PER_STEP
    assert f"{URL}/page" in delivery.report
    assert "Radishes take 24 days." in outcome.heard
    assert "secret-in-a-file" not in outcome.heard
    assert list(browsing.tmp.glob("coldframe-*")) == browsing.processes() == []


def test_browser_use_that_gives_up_has_failed(browsing):
    delivery = browsing.run(BrowserUse, QUESTION, [done("No such page.", success=False)]).delivery
    assert (delivery.text, delivery.failure) == ("", "Browser Use did not finish: No such page.")


def test_browser_use_with_a_refused_key_is_an_error(browsing):
    assert "key was refused" in browsing.run(BrowserUse, QUESTION, [401]).error


def test_browser_use_whose_model_never_answers_is_an_error(browsing):
    assert "could not begin" in browsing.run(BrowserUse, QUESTION, [404]).error


def test_the_browser_is_sandboxed_and_ends_with_coldframe(browsing):
    browsing.start(BrowserUse, QUESTION, [visit(f"{URL}/page")])
    until((browsing.folder / "asked").exists)
    browser = until(lambda: processes_named(f"--user-data-dir={browsing.tmp}"))
    assert [line for line in browser if "--no-sandbox" in line] == []
    browsing.process.kill()
    until(lambda: not browsing.processes())
    assert processes_named(str(browsing.tmp)) == list(browsing.tmp.glob("coldframe-*")) == []


def test_browser_use_needs_a_key_and_an_ordinary_user(offline, monkeypatch):
    monkeypatch.setenv("PATH", str(TOOLS / "bin"))
    with pytest.raises(AgentError, match="no key"):
        BrowserUse(Settings()).check()
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    with pytest.raises(AgentError, match="does not work for root"):
        BrowserUse(Settings()).check()
