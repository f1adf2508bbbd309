"""The proposer turns a goal's words into dimensions, or into smaller goals."""

from supervisor.roles.role import Role

PROMPT = """Turn this goal into dimensions that can be measured. Today is {today}.

Goal: {text}

{context}

A dimension is {{"name": ..., "min" and/or "max": number, or "match": text, or "present": true}}.
These names need no source: {names}.
Any other dimension needs a "source", one of:
- {{"kind": "command", "command": ...}}: runs in the project, offline; its last line is the value
- {{"kind": "file", "path": ..., and "column": ... (CSV), "key": "a.b" (JSON) or "exists": true}}
- {{"kind": "http", "url": ..., "key": "a.b"}}
- {{"kind": "sql", "path": a SQLite file, "query": ...}}
- {{"kind": "github", "repo": "owner/name"}}: the number of open issues
- {{"kind": "review", "question": ..., "files": a glob}}: a model's rating from 0 to 1
- {{"kind": "person", "question": ...}}: the person enters the value
Prefer a measurement to a review, use few dimensions, and invent no path or address.

Answer with one JSON object: {{"dimensions": [...], "deadline": "YYYY-MM-DD" or null}}{split}"""

SPLIT = """
If the goal cannot be measured as it stands, answer instead with up to five smaller goals that \
together make it true: {"subgoals": ["...", "..."]}"""

PROPOSER = Role("proposer", PROMPT, sees=frozenset({"task", "source"}), gives="answer")
