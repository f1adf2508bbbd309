"""A copy of a migrated database, which saves each test's home the run of every migration."""

from supervisor.settings import load_settings
from supervisor.store.home import Home

_migrated = bytearray()


def settings_with_tables():
    settings = load_settings()
    if settings.database_url or settings.home.exists():
        return settings
    database = settings.home / "coldframe.sqlite"
    if _migrated:
        settings.home.mkdir(mode=0o700, parents=True)
        database.write_bytes(_migrated)
    else:
        Home(settings).close()
        _migrated.extend(database.read_bytes())
    return settings
