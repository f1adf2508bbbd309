"""The files of a metric's hidden twin: drafting them, and keeping them from the agent."""

import glob
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from corpus.project.draft import Draft, Project
from corpus.scorer import SurveyWarning
from corpus.text import some
from quarantine.paths import is_private, matches, path_fault
from quarantine.snapshot import Snapshot

_FEWEST_LINES = 5  # that can show a copy


def paths_in(command: str, project: Project) -> list[str]:
    """The project's files and folders that a command names, as globs."""
    words = (word.removeprefix("./").rstrip("/") for word in re.split(r"""[\s=<;&|'"]+""", command))
    found = []
    for word in dict.fromkeys(w for w in words if not (path_fault(w) or is_private(w))):
        if (path := project.folder / word).is_dir():
            found.append(f"{glob.escape(word)}/**")
        elif path.is_file():
            found.append(glob.escape(word))
        elif any(matches(file, [word]) for file in project.base.files):
            found.append(word)
    return found


def draft_twin(draft: Draft, project: Project, command: str) -> None:
    """Unless the person names its files, they are those that only its command names."""
    shown = paths_in(draft.score["command"], project)
    own = [path for path in paths_in(command, project) if path not in shown]
    folder = project.folder
    given = [
        f"{Path(one)}/**" if (folder / one).is_dir() else one for one in project.options.hidden
    ]
    hidden = [one.removeprefix("./") for one in given] or own
    draft.score |= {"hidden_command": command, "hidden": hidden}
    kept = f"The agent never sees {some(hidden)}." if hidden else "It has no hidden files."
    draft.notes.append(f"Only the verdict runs `{command}`. {kept}")


def reserved_paths(globs: Sequence[str], hidden: Snapshot, base: Snapshot) -> list[str]:
    """Where a new file would join the hidden ones, or be imported in place of one."""
    modules = [path.removesuffix(".py") for path in hidden.files if path.endswith(".py")]
    own = _folders(hidden) - _folders(base)
    return [*globs, *modules, *(f"{glob.escape(name)}/**" for name in sorted({*modules, *own}))]


def copies_of(hidden: Snapshot, base: Snapshot) -> Iterator[SurveyWarning]:
    """Held-out rows often stand in the file that they were split from, too."""
    secrets = {path: _lines(file.data) for path, file in hidden.files.items()}
    everything = set().union(*secrets.values())
    wholes = {file.data: path for path, file in hidden.files.items() if file.data}
    copies = []
    for path, file in base.files.items():
        shared = _lines(file.data) & everything
        repeated = (
            name
            for name, lines in secrets.items()
            if len(lines & shared) >= max(_FEWEST_LINES, 0.8 * len(lines))
        )
        if original := wholes.get(file.data) or (shared and next(repeated, None)):
            copies.append(f"{path} repeats {original}")
    if copies:
        text = "The agent can read files that repeat hidden ones. Add them to `hidden`."
        yield SurveyWarning(text=text, cases=copies)


def _folders(snapshot: Snapshot) -> set[str]:
    return {str(folder) for path in snapshot.files for folder in PurePosixPath(path).parents}


def _lines(data: bytes) -> set[bytes]:
    return set(data.splitlines()) - {b""}
