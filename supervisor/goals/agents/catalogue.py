"""The agents, by name."""

from supervisor.errors import AgentError
from supervisor.goals.agents.agent import Agent
from supervisor.goals.dimension import Dimension
from supervisor.goals.plugins import Catalogue
from supervisor.settings import Settings
from supervisor.store.goal_tables import Goal
from supervisor.store.home import Home

DEFAULT = "zencode"
CONTAINED = ("zencode", "operator", "claude_api")  # no plugin can declare itself so
_HERE = "supervisor.goals.agents"
AGENTS = Catalogue(
    "agent",
    Agent,
    "name",
    {
        "zencode": f"{_HERE}.contained:ZenCode",
        "operator": f"{_HERE}.contained:Operated",
        "claude_api": f"{_HERE}.contained:ClaudeApi",
        "claude_code_cli": f"{_HERE}.claude_code:ClaudeCode",
        "openai_codex_cli": f"{_HERE}.codex:Codex",
        "browser_use_cli": f"{_HERE}.browser_use:BrowserUse",
        "github_issue": f"{_HERE}.github_issue:GitHubIssue",
        "a2a": f"{_HERE}.a2a:A2A",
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


def works_on(home: Home, goal: Goal, dimension: Dimension) -> bool:
    """Whether tasks change files and are checked at once. Otherwise the dimension is watched."""
    if not dimension.on_target:
        return False
    return goal.agent in CONTAINED or bool(AGENTS.find(home.folder, goal.agent).edits)
