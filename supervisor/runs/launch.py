"""Start DBOS in this process, or only connect to its database."""

from typing import Any, NoReturn

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer
from dbos._serialization import DBOSDefaultSerializer

from supervisor.store.home import Home

APPLICATION = "coldframe"
VERSION = "2"  # bump it when the steps change; older runs then restart from their rows
ATTEMPTS_VERSION = "1"  # bump it when an AttemptRequest, WorkerTarget or AttemptResult changes
ATTEMPTS = f"attempts-{ATTEMPTS_VERSION}"  # the workers' queue
_SQLITE_FILE = "workflows.sqlite"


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
            "application_version": ATTEMPTS_VERSION if queue == ATTEMPTS else VERSION,
            "executor_id": executor,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "ERROR",
        }
    )
    DBOS.listen_queues([queue])
    DBOS.launch()


def connect(home: Home, **options: Any) -> DBOSClient:
    """It lists, enqueues and deletes workflows, and runs none. The caller destroys it."""
    serializer = DBOSPortableJSONSerializer()
    return DBOSClient(system_database_url=system_database(home), serializer=serializer, **options)


def was_ever_launched(home: Home) -> bool:
    if home.database.name == "sqlite":
        return (home.folder / _SQLITE_FILE).exists()
    return sa.inspect(home.database).has_table("workflow_status", "dbos")


def system_database(home: Home) -> str:
    url = home.database.url
    if url.drivername == "sqlite":
        url = url.set(database=str(home.folder / _SQLITE_FILE))
    return url.render_as_string(hide_password=False)
