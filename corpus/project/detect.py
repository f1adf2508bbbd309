"""Choose a scorer for a project, and have it draft the coldframe.toml."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from corpus.errors import CorpusError
from corpus.project import layout
from corpus.project.draft import Draft, InitOptions, Project
from corpus.scorers import all_aims, all_scorers
from corpus.scorers.shared.suite import VARYING, function_of, leaving_out
from corpus.target import CONFIG
from quarantine.snapshot import Snapshot


def detect(folder: Path, base: Snapshot, options: InitOptions) -> Draft:
    """Without a guard, which takes a run of the tests. Raises CorpusError."""
    project = Project(folder, base, options)
    guesses = (scorer.guess(project) for scorer in all_scorers())
    if not (aim := options.aim or next(filter(None, guesses), None)):
        raise project.lacks("tests or cases")
    fitting = (one for one in all_scorers() if aim in one.aims and one.suits(project))
    if not (scorer := next(fitting, None)):
        raise CorpusError(f"Coldframe has no aim {aim!r}.", f"Choose {', '.join(all_aims())}.")
    top = {
        "name": options.name or _name(folder),
        "task": options.task or scorer.aims[aim].task,
        "editable": layout.source_globs(base),
        "include": _generated(folder, base),
    }
    draft = Draft(aim, top, {"kind": scorer.kind})
    if because := not options.aim and scorer.aims[aim].because:
        draft.notes.append(f"The kind is `{scorer.kind}`, because {because}.")
    scorer.complete(draft, project)
    if (options.hidden_command or options.hidden) and "hidden_command" not in draft.score:
        raise CorpusError(
            "A hidden twin needs a command of its own, beside one that is measured.",
            "Give --command and --hidden-command, with --kind time, higher or lower.",
        )
    if not top["editable"]:
        remedy = f"Run it in the project's top folder, or write {CONFIG} by hand."
        raise CorpusError(f"Coldframe found no source to improve in {folder}.", remedy)
    return draft


def guard_command(failing: Sequence[str], passing: Sequence[str] = ()) -> str:
    """The suite, without the tests that do not pass today.

    pytest deselects by the start of an id, so a second run has the passing tests that this hits.
    """
    sound = {function_of(name) for name in passing if VARYING not in name}
    is_long = len(failing) > 20
    left_out = [
        function_of(name)
        if VARYING in name or (is_long and function_of(name) not in sound)
        else name
        for name in failing
    ]
    options = map(leaving_out, left_out)
    starts, unsound = (
        tuple(name for name in left_out if "::" in name),
        set(map(function_of, failing)),
    )
    hit = [
        name if function_of(name) in unsound else function_of(name)
        for name in passing
        if name.startswith(starts) and not (VARYING in name and function_of(name) in unsound)
    ]
    runs = [dict.fromkeys(options), *([dict.fromkeys(hit)] if hit else [])]
    return " && ".join(shlex.join(["python3", "-m", "pytest", "-q", *run]) for run in runs)


def _name(folder: Path) -> str:
    """The folder's, without the version that an unpacked release has."""
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", re.sub(r"-\d+\.[\w.]+$", "", folder.name))
    return name.strip("._-")[:60] or "project"


def _generated(folder: Path, base: Snapshot) -> list[str]:
    """Version files that a build writes and git ignores. The package needs them to load."""
    packages = (
        path.removesuffix("__init__.py") for path in base.files if path.endswith("/__init__.py")
    )
    paths = (f"{package}{name}" for package in packages for name in ("_version.py", "version.py"))
    return [path for path in paths if path not in base.files and (folder / path).is_file()]
