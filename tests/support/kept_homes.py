"""A home and an archive of each format version, as that version's own code wrote them.

    python -m tests.support.kept_homes

adds those of today's formats to tests/data/formats. It needs a container engine. For an earlier
version, run this file by its path with PYTHONPATH set to a checkout of that version.
"""

import base64
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from quarantine.archive import unpack
from supervisor.candidates import decide
from supervisor.settings import load_settings
from supervisor.store.evidence import newest_scoring
from supervisor.store.home import Home
from supervisor.targets.registry import add_target
from tests.support.model_server import ModelServer, calls
from tests.support.project import HALF, RIGHT, WORSE, make_project

KEPT = Path(__file__).parent.parent / "data" / "formats"
# The database is kept as SQL, and the rest is made again when it is needed.
_LEFT_OUT = ("home/coldframe.sqlite", "home/workflows.sqlite", "home/examples", "home/locks")


@contextmanager
def opened(version: str, folder: Path):
    """Lay `home` and `project` out in `folder`, and add the target anew, as after any move."""
    for name, content in json.loads((KEPT / f"home-{version}.json").read_text()).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = base64.b64decode(content) if isinstance(content, str) else "".join(content).encode()
        (folder / name).write_bytes(data)
    with closing(sqlite3.connect(folder / "home/coldframe.sqlite")) as database:
        database.executescript(
            f"PRAGMA synchronous=OFF;{(KEPT / f'home-{version}.sql').read_text()}"
        )
    with closing(Home(load_settings())) as home:
        add_target(home, folder / "project")
        yield home


def _coldframe(*arguments):
    argv = [sys.executable, "-m", "supervisor", *map(str, arguments)]
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, cwd="/").stdout


def _submit(folder: Path, files: dict) -> dict:
    change = Path(tempfile.mkdtemp(dir=folder.parent))
    for path, text in files.items():
        (change / path).parent.mkdir(exist_ok=True)
        (change / path).write_text(text)
    return json.loads(_coldframe("submit", "shout", change, "--json"))["candidate"]


def _live(folder: Path, home: Home, server: ModelServer, version: str) -> str:
    """Leave undone, applied, rejected and waiting candidates. Returns the applied archive."""

    def apply(candidate, reason=""):
        scoring, sha256 = newest_scoring(home, candidate["id"]).id, candidate["sha256"]
        decide.apply(home, candidate["id"], sha256=sha256, scoring_id=scoring, reason=reason)

    _coldframe("target", "add", project := make_project(folder / "project"))
    apply(worse := _submit(folder, {"shout.py": WORSE}), "To see what happens.")
    decide.undo(home, worse["id"])
    apply(applied := _submit(folder, {"shout.py": HALF, "lib/new.py": "NEW = 1\n"}))
    decide.reject(home, _submit(folder, {"shout.py": WORSE})["id"], "It whispers.")
    server.script = [calls("write_file", path="shout.py", content=RIGHT), "Done."]
    _coldframe("cycle", project, "--attempts", 1)
    if version >= "0004":
        from tests.support.goals import SCORE, Brain, shout

        Brain(server, work=shout(RIGHT))
        _coldframe("goal", "add", "Shout well", "--target", "shout", "--dim", *SCORE)
        _coldframe("run")
    return applied["sha256"]


def _as_text(data: bytes):
    try:
        return data.decode().splitlines(keepends=True)
    except UnicodeDecodeError:
        return base64.b64encode(data).decode()


def _keep(name: str, data: bytes) -> None:
    if not (KEPT / name).exists():  # what an earlier version wrote is never made again
        (KEPT / name).write_bytes(data)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, closing(ModelServer()) as server:
        folder = Path(scratch, "kept").resolve()
        os.environ.update(COLDFRAME_HOME=str(folder / "home"), COLDFRAME_BASE_URL=server.url)
        home = Home(load_settings())
        with closing(home), closing(sqlite3.connect(home.folder / "coldframe.sqlite")) as database:
            [[version]] = database.execute("SELECT version_num FROM alembic_version")
            archive = home.blobs.get(_live(folder, home, server, version))
            rows = "\n".join([*database.iterdump(), ""])
        paths = {str(p.relative_to(folder)): p for p in sorted(folder.rglob("*")) if p.is_file()}
        files = {
            n: _as_text(p.read_bytes()) for n, p in paths.items() if not n.startswith(_LEFT_OUT)
        }
        for ending, text in (("sql", rows), ("json", json.dumps(files, indent=0) + "\n")):
            _keep(f"home-{version}.{ending}", text.replace(str(folder.parent), "/gone").encode())
        _keep(f"archive-{unpack(archive).manifest.format}.tar.gz", archive)


if __name__ == "__main__":
    main()
