"""Homes and archives as earlier versions' own code wrote them, in tests/data/formats.

    python -m tests.support.kept_homes

adds a home and an archive of today's formats, and

    python -m tests.support.kept_homes 0.1.0 path/to/bin/coldframe

adds a home in which that release's command has left work unfinished. Both need a container engine.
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

from sqlmodel import select

from quarantine.archive import unpack
from supervisor.candidates import decide
from supervisor.settings import load_settings
from supervisor.store.evidence import newest_scoring
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate
from supervisor.targets.registry import add_target
from tests.support.cli import Cli
from tests.support.dashboard import Dashboard
from tests.support.model_server import HANG, ModelServer, calls, fence, refuses
from tests.support.paths import DATA
from tests.support.project import HALF, RIGHT, WORSE, make_project, write_files

KEPT = DATA / "formats"
VERSIONS = sorted(path.stem.removeprefix("home-") for path in KEPT.glob("home-*.sql"))
RELEASES = sorted(path.stem.removeprefix("release-") for path in KEPT.glob("release-*.json"))
_DATABASES = {"coldframe.sqlite": "sql", "workflows.sqlite": "workflows.sql"}
# The databases are kept as SQL, and the rest is made again when it is needed.
_LEFT_OUT = ("home/coldframe.sqlite", "home/workflows.sqlite", "home/examples", "home/locks")


@contextmanager
def opened(version: str, folder: Path, kind: str = "home"):
    """Lay `home` and `project` out in `folder`, and add the target anew, as after any move."""
    for name, content in json.loads((KEPT / f"{kind}-{version}.json").read_text()).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = base64.b64decode(content) if isinstance(content, str) else "".join(content).encode()
        (folder / name).write_bytes(data)
    for name, ending in _DATABASES.items():
        if (dump := KEPT / f"{kind}-{version}.{ending}").exists():
            with closing(sqlite3.connect(folder / "home" / name)) as database:
                database.executescript(f"PRAGMA synchronous=OFF;{dump.read_text()}")
    with closing(Home(load_settings())) as home:
        add_target(home, folder / "project")
        yield home


def in_state(home, state):
    return home.all(select(Candidate).where(Candidate.state == state).order_by(Candidate.created))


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
    _coldframe("queue", "add", project, "--attempts", 1)
    _coldframe("queue", "run", "--for", "8h")
    _coldframe("queue", "add", project, "--task", "Whisper.", "--for", "1h")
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


def _keep_home(name: str, folder: Path, databases: list[str]) -> None:
    texts = {}
    for file in databases:
        with closing(sqlite3.connect(folder / "home" / file)) as database:
            texts[_DATABASES[file]] = "\n".join([*database.iterdump(), ""])
    paths = {str(p.relative_to(folder)): p for p in sorted(folder.rglob("*")) if p.is_file()}
    files = {n: _as_text(p.read_bytes()) for n, p in paths.items() if not n.startswith(_LEFT_OUT)}
    for ending, text in (texts | {"json": json.dumps(files, indent=0) + "\n"}).items():
        _keep(f"{name}.{ending}", text.replace(str(folder.parent), "/gone").encode())


def _keep_formats(folder: Path, server: ModelServer) -> None:
    with closing(Home(load_settings())) as home:
        with home.database.connect() as connection:
            [[version]] = connection.exec_driver_sql("SELECT version_num FROM alembic_version")
        archive = home.blobs.get(_live(folder, home, server, version))
    _keep_home(f"home-{version}", folder, ["coldframe.sqlite"])
    _keep(f"archive-{unpack(archive).manifest.format}.tar.gz", archive)


def _keep_release(folder: Path, server: ModelServer, version: str, command: str) -> None:
    """An Apply, a waiting candidate, a paused cycle, and a cycle killed in its second attempt."""

    def submit(code):
        change = write_files(Path(tempfile.mkdtemp(dir=folder.parent)), {"shout.py": code})
        return cli.json("submit", "shout", change)["candidate"]["id"]

    with closing(Cli(command)) as cli:
        cli.run("target", "add", make_project(folder / "project"))
        assert Dashboard(cli).apply(submit(HALF)).status_code == 303
        cli.close()  # the dashboard would take up the killed cycle
        submit(RIGHT)
        server.script = [fence(WORSE), refuses(401, "Key expired"), fence(WORSE), HANG]
        cli.fails("cycle", "shout", COLDFRAME_STYLE="fence")
        doomed = cli.start("cycle", "shout", "--fresh", COLDFRAME_STYLE="fence")
        assert server.hanging.wait(120)
        doomed.kill()
        doomed.communicate()
    _keep_home(f"release-{version}", folder, list(_DATABASES))


def main(*release: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, closing(ModelServer()) as server:
        folder = Path(scratch, "kept").resolve()
        os.environ.update(COLDFRAME_HOME=str(folder / "home"), COLDFRAME_BASE_URL=server.url)
        (_keep_release if release else _keep_formats)(folder, server, *release)


if __name__ == "__main__":
    main(*sys.argv[1:])
