"""Start DBOS in this process."""

from typing import NoReturn

from dbos import DBOS, DBOSPortableJSONSerializer
from dbos._serialization import DBOSDefaultSerializer

from supervisor.store.home import Home

APPLICATION = "coldframe"
VERSION = "1"  # bump it when the steps change; older runs then restart from their rows
ATTEMPTS = "attempts-1"  # the workers' queue; bump it when an assignment, kit or report changes


def _refuse(serialized_data: str) -> NoReturn:
    raise ValueError("Coldframe reads no pickled workflow data.")


# Whatever is configured, DBOS unpickles a row that says it is pickled, and workers write such rows.
DBOSDefaultSerializer.deserialize = _refuse  # type: ignore[method-assign]


def launch(home: Home, executor: str, queue: str) -> None:
    """`executor` is new for each process, or DBOS would recover another one's live workflows."""
    DBOS(
        config={
            "name": APPLICATION,
            "system_database_url": system_database(home),
            "application_version": VERSION,
            "executor_id": executor,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "ERROR",
        }
    )
    DBOS.listen_queues([queue])
    DBOS.launch()


def system_database(home: Home) -> str:
    url = home.database.url
    if url.drivername == "sqlite":
        url = url.set(database=str(home.folder / "workflows.sqlite"))
    return url.render_as_string(hide_password=False)
