"""What the agent is told of a project before it starts: a short map, its rules, and the limits."""

from contextlib import suppress

from zencode.workspace import SOURCE, Refused, Workspace

_RULES = "AGENTS.md"
_FOLDERS, _SOURCE_FILES, _OTHER_FILES = 25, 30, 4


def orientation(workspace: Workspace, replies: int, seconds: float, room: int) -> str:
    """The map and the rules each take at most a thirtieth of the `room` of a prompt."""
    lines = [f"Editable: {', '.join(workspace.editable)}", "Files:", _map(workspace)[: room // 30]]
    if workspace.command:
        lines.append(f"Try your work with: {workspace.command}")
    lines.append(f"You have {replies} replies and {max(1, round(seconds / 60))} minutes.")
    with suppress(Refused):
        lines.append(f"{_RULES}:\n{workspace.read(_RULES)[: room // 30]}")
    return "\n".join(lines)


def _map(workspace: Workspace) -> str:
    """One line for each folder. Source comes first, then what lies near the top."""
    paths = (path for path in workspace.snapshot.files if not path.startswith("."))
    folders: dict[str, list[str]] = {}
    for path in sorted(paths, key=lambda path: (not path.endswith(SOURCE), path.count("/"))):
        folder, _, name = path.rpartition("/")
        folders.setdefault(folder or ".", []).append(name)
    rows = []
    for folder, names in list(folders.items())[:_FOLDERS]:
        most = _SOURCE_FILES if names[0].endswith(SOURCE) or len(folders) < 4 else _OTHER_FILES
        more = f" and {len(names) - most} more" * (len(names) > most)
        rows.append(f"{folder}/ {' '.join(names[:most])}{more}")
    return "\n".join(rows)
