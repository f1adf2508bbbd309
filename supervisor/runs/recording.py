"""`--record`: save a cycle's replies to a file."""

import os
from pathlib import Path

from supervisor.cycles.plan import recording_of
from supervisor.errors import SupervisorError
from supervisor.store.home import Home
from supervisor.store.tables.core import CycleRow


def check_writable(path: Path | None) -> None:
    """Before the cycle, not after it."""
    if path and not os.access(path.parent, os.W_OK):
        raise SupervisorError(f"Cannot write {path}.", "Name a file in a folder that exists.")


def save_recording(home: Home, cycle: CycleRow, path: Path) -> None:
    text = recording_of(home, cycle).model_dump_json(indent=1, exclude_defaults=True)
    path.write_text(text + "\n")
