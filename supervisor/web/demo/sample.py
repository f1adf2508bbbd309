"""The sample home, and the projects that its targets lie in, as one zip file.

Its database is kept as SQL, and is migrated like any other when it is opened.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from sqlmodel import select

from quarantine.journal import Journal
from supervisor.settings import Settings
from supervisor.store.home import Home
from supervisor.store.tables.core import Registration

SAMPLE = Path(__file__).with_name("sample.zip")
_ROOT = "/sample"  # stands for the folder that holds `home` and `projects`
_ROWS = "rows.sql"
_KEPT = "home/blobs/**/*", "home/journals/**/*", "projects/**/*"
_RAN_LOCALLY = "SmolLM2-135M-Instruct-Q8_0", "SmolLM2-360M-Instruct"


@contextmanager
def sample_home() -> Iterator[Home]:
    """A copy that is deleted afterwards. It takes none of the person's settings."""
    with TemporaryDirectory(prefix="coldframe-demo-") as scratch:
        root = Path(scratch).resolve()
        with ZipFile(SAMPLE) as packed:
            packed.extractall(root)
        with closing(sqlite3.connect(root / "home/coldframe.sqlite")) as database:
            database.executescript((root / _ROWS).read_text(encoding="utf-8"))
        settings = Settings.model_construct(
            home=root / "home",
            cache=root / "cache",
            docker_host=f"unix://{root}/no-engine",
            model_ports=(),
            keep_awake=False,
            prices=dict.fromkeys(_RAN_LOCALLY, (0, 0)),
        )
        with closing(Home(settings)) as home:
            _move_in(home, root)
            yield home


def pack_sample(root: Path) -> None:
    """Replace the sample with the home and the projects in `root`."""
    with closing(sqlite3.connect(root / "home/coldframe.sqlite")) as database:
        files = {_ROWS: "\n".join(database.iterdump()).encode()}
    paths = (path for glob in _KEPT for path in sorted(root.glob(glob)) if path.is_file())
    files |= {str(path.relative_to(root)): path.read_bytes() for path in paths}
    with ZipFile(SAMPLE, "w", ZIP_DEFLATED, compresslevel=9) as packed:
        for name, data in files.items():
            has_paths = name == _ROWS or name.endswith("/plan.json")
            packed.writestr(name, data.replace(bytes(root), _ROOT.encode()) if has_paths else data)


def _move_in(home: Home, root: Path) -> None:
    targets = home.all(select(Registration))
    for target in targets:
        folder = root / Path(target.folder).relative_to(_ROOT)
        target.folder = str(folder)
        for journal in map(Journal, home.journals(target.name).glob("*")):
            plan = journal.plan.model_copy(update={"root": folder})
            (journal.folder / "plan.json").write_text(plan.model_dump_json(), encoding="utf-8")
    home.save(*targets)
