"""Other people's releases, downloaded when a benchmark needs them, and edits to their lines."""

import json
import subprocess
import sys
import tarfile
from functools import cache
from pathlib import Path

from quarantine.snapshot import File, Snapshot, sha256
from tests.support.project import write_files

DOWNLOADS = Path(sys.prefix, "releases")


@cache
def release(name, version, digest):
    pattern = f"{name.replace('-', '?')}-{version}.tar.gz"
    if not any(DOWNLOADS.glob(pattern)):
        options = ["-q", "--no-deps", "--no-binary", name, "-d", DOWNLOADS, f"{name}=={version}"]
        subprocess.run([sys.executable, "-m", "pip", "download", *options], check=True)
    [path] = DOWNLOADS.glob(pattern)
    if sha256(path.read_bytes()) != digest:
        sys.exit(f"{path} is not the release that the benchmark was written for. Remove it.")
    with tarfile.open(path) as tar:
        members = [member for member in tar if member.isfile()]
        return Snapshot(
            {m.name.partition("/")[2]: File(tar.extractfile(m).read()) for m in members}
        )


def edited(snapshot, edits):
    """Each edit puts its `text` in place of the lines from `first` to `last`."""
    for edit in sorted(edits, key=lambda edit: -edit["first"]):
        lines = snapshot.files.get(edit["path"], File(b"")).data.splitlines(keepends=True)
        lines[edit["first"] - 1 : edit["last"]] = [edit["text"].encode()]
        snapshot = snapshot.changed({edit["path"]: File(b"".join(lines))})
    return snapshot


def as_target(folder, snapshot, name, project, score):
    """`project` has `editable` and `packages`."""
    top = {"name": name[:64], "task": "Improve it.", "editable": project["editable"]}
    tables = {
        "": top | {"include": ["**/_version.py"]},
        "[score]": score,
        "[sandbox]": {"dependencies": [], "packages": project["packages"]},
    }
    config = "".join(
        f"{line}\n"
        for title, table in tables.items()
        for line in (title, *(f"{key} = {json.dumps(value)}" for key, value in table.items()))
    )
    files = {path: file.data for path, file in snapshot.files.items()}
    return write_files(folder, files | {"coldframe.toml": config})
