"""Free the space that nothing needs, also beside a running cycle."""

import time
from dataclasses import dataclass, field

from sqlmodel import func, select

from supervisor.durations import DAY
from supervisor.errors import EXPECTED, explain
from supervisor.runs.launch import connect, was_ever_launched
from supervisor.store.garbage import Freed, free_blobs, free_drafts, free_logs, free_results
from supervisor.store.home import Home
from supervisor.store.log import database_faults
from supervisor.store.tables.core import CycleRow
from supervisor.targets.unused_images import free_images

_BATCH = 500


@dataclass
class Cleaned:
    freed: dict[str, Freed] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by kind


def free_space(home: Home, *, dry_run: bool = False) -> Cleaned:
    """Content is stored before the row that names it, so what is recent always stays."""
    [oldest] = home.all(select(func.min(CycleRow.created)).where(CycleRow.status == "running"))
    settled, cleaned = min(time.time() - DAY, oldest or time.time()), Cleaned()
    for kind, free, before in (
        ("blobs", free_blobs, settled),
        ("drafts", free_drafts, settled),
        ("logs", free_logs, min(settled, time.time() - 7 * DAY)),
        ("results", free_results, min(settled, time.time() - 7 * DAY)),
        ("workflows", _free_workflows, settled),
        ("images", free_images, settled),
    ):
        try:
            with database_faults():
                cleaned.freed[kind] = free(home, before, dry_run)
        except EXPECTED as error:
            cleaned.freed[kind], cleaned.skipped[kind] = Freed(0, 0), " ".join(explain(error))
    return cleaned


def _free_workflows(home: Home, before: float, dry_run: bool) -> Freed:
    """Finished ones, which nothing reads again. The database reuses their space."""
    if not was_ever_launched(home):
        return Freed(0, 0)
    client = connect(home, retry_connection_errors=False)
    try:
        finished = client.list_workflows(
            status=["SUCCESS", "ERROR", "CANCELLED"], load_input=False, load_output=False
        )
        old = [one.workflow_id for one in finished if (one.updated_at or 0) < before * 1000]
        if not dry_run:
            for start in range(0, len(old), _BATCH):
                client.delete_workflows(old[start : start + _BATCH])
    finally:
        client.destroy()
    return Freed(len(old), 0)
