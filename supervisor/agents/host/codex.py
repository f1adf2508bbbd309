"""OpenAI's Codex CLI, run once with `codex exec`, in its sandbox."""

import json
import os
import tomllib
from pathlib import Path

from supervisor.agents.host.coding_cli import Account, CodingCli
from supervisor.agents.host.process import Event, HostProgram, ask, environment, find_program
from supervisor.errors import AgentError

_INSTALL = "Install it with `npm install -g @openai/codex`."
_SIGN_IN = "Run `codex login`, or set CODEX_API_KEY to a valid key."
_VARIABLES = (
    *("CODEX_API_KEY", "CODEX_HOME", "CODEX_CA_CERTIFICATE"),
    *("OPENAI_ORGANIZATION", "OPENAI_PROJECT"),
)
_FLAGS = (
    *("exec", "--json", "--ephemeral", "--skip-git-repo-check"),
    *("--ignore-user-config", "--ignore-rules"),  # either can let commands out of the sandbox
    "--strict-config",  # a release that drops one of our keys must refuse, not run without it
    *(f"--disable={feature}" for feature in ("hooks", "apps", "plugins")),
    "--disable=unbounded_connection_retries",
)
_FIXED = {
    "default_permissions": "coldframe",
    "approval_policy": "never",  # a request to leave the sandbox is refused
    "web_search": "disabled",
    "shell_environment_policy.inherit": "core",  # commands see no key
}
_KEPT = ("model", "model_reasoning_effort", "openai_base_url", "cli_auth_credentials_store")


class Codex(CodingCli):
    name = "openai_codex_cli"
    title = "Codex"

    def check(self) -> None:
        codex = find_program("codex", _INSTALL)
        _own_choices()
        if os.environ.get("CODEX_API_KEY"):  # `login status` does not know of it
            return
        # Without a sign-in it would send the task all the same.
        status = ask([codex, "login", "status"], environment(*_VARIABLES))
        if status.returncode and "Not logged in" in status.stdout + status.stderr:
            raise AgentError("Codex is not signed in.", _SIGN_IN)
        if status.returncode:
            raise AgentError(f"{codex} does not run: {status.stderr.strip()[-300:]}", _INSTALL)

    def start(self, prompt: str, scratch: Path) -> HostProgram:
        # `--sandbox workspace-write` would also open all of /tmp, and can hide no folder.
        access = {":root": "read", ":workspace_roots": "write", ":tmpdir": "write"}
        access |= dict.fromkeys(self.unreadable(scratch), "deny")
        table = ", ".join(_assignment(_quoted(path), right) for path, right in access.items())
        config = [_assignment(key, value) for key, value in (_own_choices() | _FIXED).items()]
        config += [f"permissions.coldframe.filesystem={{{table}}}", "analytics.enabled=false"]
        argv = [find_program("codex", _INSTALL), *_FLAGS, *(f"--config={c}" for c in config), "-"]
        return HostProgram(argv, scratch, environment(*_VARIABLES), prompt)

    def hear(self, event: Event, account: Account) -> None:
        item = event.get("item") or {}
        if item and item.get("type") != "error":
            account.answered = True
            account.doing = item.get("type", "").replace("_", " ")
            if item.get("type") == "agent_message":
                account.words = item.get("text", "")
        elif event.get("type") == "turn.completed":
            usage = event.get("usage") or {}
            fresh = usage.get("input_tokens", 0) - usage.get("cached_input_tokens", 0)
            account.ended, account.spent = True, {"all": fresh + usage.get("output_tokens", 0)}
        elif event.get("type") == "turn.failed":
            account.error = (event.get("error") or {}).get("message") or "no reason given"
            if "401 Unauthorized" in account.error:
                raise AgentError("Codex's sign-in or key was refused.", _SIGN_IN)


def _own_choices() -> dict[str, str]:
    """The part of the person's configuration that only chooses a model."""
    path = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    try:
        stored = tomllib.loads(path.read_text()) if path.is_file() else {}
    except (OSError, ValueError) as error:
        raise AgentError(f"{path} cannot be read: {error}.", "Correct it.") from error
    if (provider := stored.get("model_provider", "openai")) != "openai":
        raise AgentError(  # or the source would go to a server that the person did not choose
            f"{path} chooses the provider {provider!r}, which Coldframe does not pass on.",
            "Name its server in `openai_base_url` instead, or set CODEX_HOME to another folder.",
        )
    return {key: stored[key] for key in _KEPT if isinstance(stored.get(key), str)}


def _assignment(key: str, value: str) -> str:
    return f"{key}={_quoted(value)}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # TOML has no surrogate pairs
