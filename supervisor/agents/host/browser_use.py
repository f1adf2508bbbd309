"""Browser Use's agent, in a fresh Chromium.

Its command line has no way to give a task: it runs Python from standard input, in the person's own
browser. Only `browser-use --mcp` still offers the agent, as one tool.
"""

import json
import os
import re
from contextlib import closing
from pathlib import Path

from supervisor.agents.agent import Agent, Delivery, Order
from supervisor.agents.host.chromium import find_chromium, fresh_chromium
from supervisor.agents.host.process import (
    Clock,
    Event,
    GaveUp,
    HostProgram,
    environment,
    find_program,
    scratch_folder,
)
from supervisor.errors import AgentError
from supervisor.progress import Progress

TOKENS_PER_STEP = 10_000  # it reports steps, not tokens; a request on a small page is 41 KB

_INSTALL = "Install it with `pipx install browser-use`."
_KEY = "Set OPENAI_API_KEY to a valid key, and OPENAI_BASE_URL if the server is not OpenAI's."
_VARIABLES = (
    *("OPENAI_API_KEY", "OPENAI_BASE_URL"),
    *("BROWSER_USE_LLM_MODEL", "BROWSER_USE_ALLOWED_DOMAINS"),
)
_QUIET = ("ANONYMIZED_TELEMETRY", "BROWSER_USE_CLOUD_SYNC", "BROWSER_USE_VERSION_CHECK")
_MODEL_FAULTS = ("Error code: ", "Connection error")
_SUMMARY = re.compile(
    r"Task completed in (?P<steps>\d+) steps\nSuccess: (?P<success>\w+)"
    r"(?:\n\nFinal result:\n(?P<result>.*?))?"
    r"(?:\n\nErrors encountered:\n(?P<errors>\[\n(?:  [^\n]*\n)*\]))?"
    r"(?:\n\nURLs visited: (?P<urls>[^\n]*))?",
    re.DOTALL,
)


class BrowserUse(Agent):
    name = "browser_use_cli"
    edits = False
    irreversible = True
    needs_enabling = True

    def check(self) -> None:
        find_program("browser-use", _INSTALL)
        if not os.environ.get("OPENAI_API_KEY"):
            raise AgentError("Browser Use has no key for its model.", _KEY)
        find_chromium()

    def action(self, order: Order) -> str:
        sites = os.environ.get("BROWSER_USE_ALLOWED_DOMAINS") or "any site"
        return (
            f"Run Browser Use on this machine, uncontained, in a fresh browser: on {sites} it may "
            "click, type and submit forms, which cannot be undone, and its model sees the pages."
        )

    def work(self, order: Order, progress: Progress) -> Delivery:
        self.check()
        clock = Clock(order.seconds, progress)
        progress.doing("Browser Use (uncontained): browsing")
        try:
            with (
                scratch_folder() as scratch,
                fresh_chromium(scratch, clock) as address,
                closing(_start(order, scratch, address)) as program,
            ):
                for event in program.events(clock):
                    if event.get("id") == "task":
                        return _delivery(event)
                raise GaveUp(f"Browser Use ended without an answer, {program.how_it_ended()}")
        except GaveUp as reason:
            return Delivery(failure=str(reason))


def _start(order: Order, scratch: Path, browser: str) -> HostProgram:
    profile = {
        "id": "coldframe",
        "default": True,
        "cdp_url": browser,
        "headless": True,
        "enable_default_extensions": False,  # it would download them
        "accept_downloads": False,
        "allowed_domains": ["http://*", "https://*"],  # no file: address
    }
    config = {"browser_profile": {"coldframe": profile}, "llm": {}, "agent": {}}
    (scratch / "config.json").write_text(json.dumps(config))
    own = dict.fromkeys(("HOME", "BROWSER_USE_CONFIG_DIR"), str(scratch))
    env = {**environment(*_VARIABLES), **dict.fromkeys(_QUIET, "false"), **own}
    # A proxy for its model must not be asked for the browser.
    direct = filter(None, (env.get("no_proxy") or env.get("NO_PROXY"), "127.0.0.1"))
    env |= dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(direct))
    argv = [find_program("browser-use", _INSTALL), "--mcp"]
    return HostProgram(argv, scratch, env, _requests(order), listens=True)


def _requests(order: Order) -> str:
    client = {"name": "coldframe", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    steps = max(1, order.tokens // TOKENS_PER_STEP)
    task = {"task": f"{order.title}\n\n{order.text}", "max_steps": steps}
    call = {"name": "retry_with_browser_use_agent", "arguments": task}
    messages: list[Event] = [
        {"id": "hello", "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": "task", "method": "tools/call", "params": call},
    ]
    return "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)


def _delivery(reply: Event) -> Delivery:
    parts = (reply.get("result") or {}).get("content", ())
    said = "".join(part.get("text", "") for part in parts) or json.dumps(reply.get("error"))
    if said.startswith("Agent task failed"):
        return Delivery(failure=said[:600])
    if not (summary := _SUMMARY.fullmatch(said)):
        remedy = "Install a release that Coldframe knows: `pipx install browser-use==0.13.14`."
        raise AgentError(f"Browser Use did not take the task: {said[:300]}", remedy)
    by_step = json.loads(summary["errors"] or "[]")
    errors = list(filter(None, by_step))
    result, tokens = summary["result"] or "", int(summary["steps"]) * TOKENS_PER_STEP
    visited = ", ".join(dict.fromkeys(filter(None, (summary["urls"] or "").split(", "))))
    report = f"Steps: {summary['steps']}. Visited: {visited or 'nothing'}"
    if summary["success"] == "True" and result.strip():
        return Delivery(report, text=result, tokens=tokens)
    if any(error.startswith("Error code: 401") for error in errors):
        raise AgentError("Browser Use's key was refused.", _KEY)
    if by_step and all((error or "").startswith(_MODEL_FAULTS) for error in by_step):
        remedy = "Check OPENAI_BASE_URL and BROWSER_USE_LLM_MODEL."
        raise AgentError(f"Browser Use could not begin: {errors[-1][:600]}", remedy)
    reason = (result or (errors[-1] if errors else "it gave no answer"))[:600]
    return Delivery(report, tokens=tokens, failure=f"Browser Use did not finish: {reason}")
