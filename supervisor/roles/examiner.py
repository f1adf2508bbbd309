"""The examiner writes the hidden tests for a task in words, as ZenCode. It sees no change."""

from supervisor.roles.role import Role

PROMPT = """Somebody else will do the task below. You write the tests that tell whether they did.
Do not solve the task.

<task>
{task}
</task>

Read the code that it concerns, and one of the project's tests for its style. Then write several
small {sort} into {path}, the only file that you may change:
- the case that the task reports, which must fail today;
- its close neighbours, which a half-done fix would get wrong;
- what must stay as it is, and passes today.
Test only public behaviour that the task states or plainly implies. Any right solution must pass, so
assume no private name, no wording of a message, and no choice that the task leaves open.
Import a name that does not exist yet inside the test that uses it.
Run the file once: `{command}`."""

EXAMINER = Role("examiner", PROMPT, sees=frozenset({"task", "source"}), gives="change")
