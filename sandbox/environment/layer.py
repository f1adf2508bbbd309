"""Files on top of an image. They are copied into a container that never starts."""

import io
import posixpath
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sandbox.errors import engine_faults
from sandbox.process import Files
from sandbox.sandbox import Sandbox

HOME = "/opt/coldframe"
"""All of ours in an image, but for Python's packages. `inside/start.py` has what lies where."""

_MADE = 1_000_000_000  # the time of every file, so that a project's own are always newer


@dataclass(frozen=True)
class Layer:
    _tar: tarfile.TarFile

    def add_files(self, where: str, files: Files) -> None:
        for path, (data, executable) in files.items():
            entry = tarfile.TarInfo(posixpath.join(where, path).lstrip("/"))
            entry.size, entry.mode = len(data), 0o755 * executable
            self._tar.addfile(_plain(entry), io.BytesIO(data))

    def add_folder(
        self, where: str, folder: Path, keep: Callable[[tarfile.TarInfo], bool] = lambda _: True
    ) -> None:
        """Links stay links. `keep` may also change the entry."""
        self._tar.add(folder, where.lstrip("/"), filter=lambda e: _plain(e) if keep(e) else None)

    def commit(self, sandbox: Sandbox, name: str) -> str:
        """The id of the new image."""
        file, api = self._tar.fileobj, sandbox.engine.api
        self._tar.close()
        file.seek(0)
        with engine_faults("adding packages to the image"), sandbox.unstarted() as container:
            timeout, api.timeout = api.timeout, 1800  # a compiler is a gigabyte
            try:
                api.put_archive(container, "/", file)
                repository, _, tag = name.rpartition(":")
                api.commit(container, repository=repository, tag=tag)
            finally:
                api.timeout = timeout
            return str(api.inspect_image(name)["Id"])


@contextmanager
def new_layer() -> Iterator[Layer]:
    with tempfile.TemporaryFile() as file, tarfile.open(fileobj=file, mode="w") as tar:
        (layer := Layer(tar)).add_files(HOME, {"made": (b"", False)})  # none may be empty
        yield layer


def _plain(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.mode = 0o755 if entry.isdir() or entry.mode & 0o100 else 0o644
    entry.uid, entry.gid, entry.uname, entry.gname, entry.mtime = 0, 0, "", "", _MADE
    return entry
