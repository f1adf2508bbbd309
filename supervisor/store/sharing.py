"""Which databases have used a home's folder. Each knows only its own rows' blobs."""

from pathlib import Path

from quarantine.blobs import write_durably
from quarantine.snapshot import sha256
from supervisor.store.home import Home


def note_database(home: Home) -> None:
    if not (mark := _mark(home)).exists():
        url = home.database.url
        write_durably(mark, f"{url.host or ''}/{url.database}\n".encode())


def other_databases(home: Home) -> list[Path]:
    """A file for each database, besides the one in use, that may need blobs of this home."""
    marks = [*home.folder.glob("coldframe.sqlite"), *home.folder.glob("databases/*")]
    return sorted(set(marks) - {_mark(home)})


def _mark(home: Home) -> Path:
    url, default = home.database.url, home.folder / "coldframe.sqlite"
    if url.database == str(default):
        return default
    place = url.host or url.query.get("host"), url.port, url.database
    return home.folder / "databases" / sha256(repr(place).encode())[:16]
