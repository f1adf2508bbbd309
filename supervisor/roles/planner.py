"""The planner writes a goal's next task."""

from supervisor.roles.role import Role

PROMPT = """You plan the next task for an agent. You do not do the work.

Goal: {goal}
Dimension: {dimension}
Scope: {scope}
What the measurement says:
{advice}

Earlier tasks, oldest first:
{history}
{stall}
Write one focused task that the agent can finish in one short sitting and that brings the value \
closer. Repeat no earlier task.
Answer with one JSON object: {{"title": "one line", "task": "instructions", "minutes": estimate}}"""

PLANNER = Role("planner", PROMPT, sees=frozenset({"task", "visible cases"}), gives="answer")
