"""Claude Code, run once with `--print`, with its sandbox required."""

import json
import sys
from pathlib import Path

from supervisor.agents.host.coding_cli import Account, CodingCli
from supervisor.agents.host.process import Event, HostProgram, ask, environment, find_program
from supervisor.errors import AgentError

_INSTALL = "Install it with `npm install -g @anthropic-ai/claude-code`."
_SIGN_IN = "Run `claude auth login`, or set ANTHROPIC_API_KEY to a valid key."
_SANDBOX = "Install what its sandbox needs: `sudo apt-get install -y bubblewrap socat`."
_SECRETS = (
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS"),
    "CLAUDE_CODE_OAUTH_TOKEN",
)
_FLAGS = (
    *("--print", "--verbose", "--output-format=stream-json", "--no-session-persistence"),
    "--restricted",  # reads no settings file, and keeps the file tools inside the folder
    *("--strict-mcp-config", "--disable-slash-commands", "--tools=Bash,Read,Edit,Write,Glob,Grep"),
    *("--permission-mode=acceptEdits", "--permission-prompts=none"),  # what would ask is denied
)


class ClaudeCode(CodingCli):
    name = "claude_code_cli"
    title = "Claude Code"

    def check(self) -> None:
        claude = find_program("claude", _INSTALL)
        if sys.platform == "linux":
            find_program("bwrap", _SANDBOX)
            find_program("socat", _SANDBOX)
        status = ask([claude, "auth", "status"], _environment())
        if status.returncode and "loggedIn" in status.stdout:
            raise AgentError("Claude Code is not signed in.", _SIGN_IN)
        if status.returncode:
            raise AgentError(f"{claude} does not run: {status.stderr.strip()[-300:]}", _INSTALL)

    def start(self, prompt: str, scratch: Path) -> HostProgram:
        sandbox = {
            "enabled": True,
            "failIfUnavailable": True,
            "allowUnsandboxedCommands": False,
            "autoAllowBashIfSandboxed": True,
            "filesystem": {"denyRead": self.unreadable(scratch)},
            "credentials": {"envVars": [{"name": name, "mode": "deny"} for name in _SECRETS]},
        }
        settings = json.dumps({"sandbox": sandbox, "disableAllHooks": True})
        argv = [find_program("claude", _INSTALL), *_FLAGS, "--settings", settings]
        env = {**_environment(), "CLAUDE_CODE_TMPDIR": str(scratch / "tmp")}
        return HostProgram(argv, scratch, env, prompt)

    def hear(self, event: Event, account: Account) -> None:
        # It would retry a refused key for minutes. One retry may still renew a sign-in.
        if event.get("error") == "authentication_failed" and event.get("attempt") != 1:
            raise AgentError("Claude Code's sign-in or key was refused.", _SIGN_IN)
        if event.get("type") == "assistant" and not event.get("error"):
            reply = event.get("message") or {}
            account.answered = True
            account.spent[reply.get("id", "")] = _tokens(reply)
            for block in reply.get("content", ()):
                account.doing = block.get("name", "writing")
        elif event.get("type") == "result":
            account.ended = True
            account.spent = {"all": max(_tokens(event), account.tokens)}
            words = event.get("result") or " ".join(event.get("errors", ()))
            if event.get("is_error"):
                account.error = words or event.get("subtype", "no reason given")
            else:
                account.words = words


def _environment() -> dict[str, str]:
    # Not all of CLAUDE_*: some of those change what it may do.
    return {
        **environment("CLAUDE_CONFIG_DIR", *_SECRETS, prefixes=("ANTHROPIC_",)),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    }


def _tokens(holder: Event) -> int:
    """Without reads from the cache, which repeat the whole conversation at every step."""
    usage = holder.get("usage") or {}
    kinds = ("input_tokens", "cache_creation_input_tokens", "output_tokens")
    return sum(usage.get(kind) or 0 for kind in kinds)
