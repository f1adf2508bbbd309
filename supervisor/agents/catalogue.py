"""The agents, by name."""

from supervisor.agents.agent import Agent
from supervisor.errors import AgentError
from supervisor.plugins import Catalogue
from supervisor.settings import Settings

DEFAULT = "zencode"
CONTAINED = ("zencode", "operator", "claude_api")  # no plugin can declare itself so
_HERE = "supervisor.agents"
AGENTS = Catalogue(
    "agent",
    Agent,
    "name",
    {
        "zencode": f"{_HERE}.contained:ZenCode",
        "operator": f"{_HERE}.contained:Operated",
        "claude_api": f"{_HERE}.contained:ClaudeApi",
        "claude_code_cli": f"{_HERE}.host.claude_code:ClaudeCode",
        "openai_codex_cli": f"{_HERE}.host.codex:Codex",
        "browser_use_cli": f"{_HERE}.host.browser_use:BrowserUse",
        "github_issue": f"{_HERE}.remote.github_issue:GitHubIssue",
        "a2a": f"{_HERE}.remote.a2a:A2A",
    },
)


def label(name: str) -> str:
    return name if name in CONTAINED else f"{name} (uncontained)"


def usable_agent(settings: Settings, name: str) -> type[Agent]:
    """Raises NotFound, or AgentError if it is off or lacks something."""
    kind: type[Agent] = AGENTS.find(settings.home, name)
    if kind.needs_enabling and name not in settings.enabled_agents:
        raise AgentError(
            f"{label(name)} is off. It runs on this machine, with the network, and Coldframe's "
            "promises do not bind it.",
            f"To allow that, set COLDFRAME_ENABLED_AGENTS={name}.",
        )
    if name not in CONTAINED:
        kind(settings).check()
    return kind
