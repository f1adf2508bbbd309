"""The writer does a task whose work is text, such as a plan for the person."""

from supervisor.roles.role import Role

PROMPT = "{task}"

WRITER = Role("writer", PROMPT, sees=frozenset({"task"}), gives="answer")
