"""The coder makes an attempt, as ZenCode. The agent adds instructions of its own."""

from supervisor.roles.role import Role

PROMPT = "{task}\n\n{failures}{account}"

CODER = Role("coder", PROMPT, sees=frozenset({"task", "source", "visible cases"}), gives="change")
