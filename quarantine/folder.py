"""One path in a source folder, reached without following any link."""

import errno
import hashlib
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from quarantine.errors import Conflict

NOT_A_FILE = "not a regular file"
_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS)


@dataclass(frozen=True)
class Folder:
    """An open folder. Every name is looked up in it, so swapping in a link changes nothing."""

    descriptor: int

    def info(self, name: str) -> os.stat_result | None:
        try:
            return os.stat(name, dir_fd=self.descriptor, follow_symlinks=False)
        except FileNotFoundError:
            return None

    def mode(self, name: str) -> int | None:
        return stat.S_IMODE(info.st_mode) if (info := self.info(name)) else None

    def chmod(self, name: str, mode: int) -> None:
        with self._open(name) as stream:
            os.fchmod(stream.fileno(), mode)

    def read(self, name: str) -> bytes:
        with self._open(name) as stream:
            return stream.read()

    def digest(self, name: str) -> str | None:
        """The SHA-256 of `name`, NOT_A_FILE, or None if nothing has that name."""
        if (info := self.info(name)) is None:
            return None
        if not stat.S_ISREG(info.st_mode):
            return NOT_A_FILE
        with self._open(name) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def create(self, name: str, data: bytes, mode: int, owner: os.stat_result | None) -> None:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        owner = owner or os.fstat(self.descriptor)
        with open(os.open(name, flags, 0o600, dir_fd=self.descriptor), "wb") as stream:
            stream.write(data)
            stream.flush()
            with suppress(PermissionError):
                os.fchown(stream.fileno(), owner.st_uid, owner.st_gid)
            os.fchmod(stream.fileno(), mode)
            os.fsync(stream.fileno())

    def rename(self, old: str, new: str) -> None:
        os.rename(old, new, src_dir_fd=self.descriptor, dst_dir_fd=self.descriptor)

    def rename_if_free(self, old: str, new: str) -> bool:
        """Unlike `rename`, never over an existing path."""
        here = self.descriptor
        try:
            os.link(old, new, src_dir_fd=here, dst_dir_fd=here, follow_symlinks=False)
        except FileExistsError:
            one, other = self.info(old), self.info(new)
            if not (one and other and os.path.samestat(one, other)):  # or a crash came between
                return False
        except OSError as error:
            # A full disk may refuse a second name, and still let the old file move back.
            if error.errno not in (*_NO_HARD_LINKS, errno.ENOSPC, errno.EDQUOT):
                raise
            if self.info(new):
                return False
            self.rename(old, new)
        self.remove(old)
        return True

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(name, dir_fd=self.descriptor)

    def sync(self) -> None:
        os.fsync(self.descriptor)

    def _open(self, name: str) -> io.BufferedReader:
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        return open(os.open(name, flags, dir_fd=self.descriptor), "rb")


@contextmanager
def parent_of(root: Path, path: str, *, create: bool = False) -> Iterator[tuple[Folder, str]]:
    """The folder that holds `path`, and the name in it.

    Raises Conflict if the way there has a link or a file, FileNotFoundError if it is missing.
    """
    *folders, name = path.split("/")
    here = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        for folder in folders:
            info = Folder(here).info(folder)
            if info is None and create:
                os.mkdir(folder, dir_fd=here)
                os.fsync(here)
            elif info is not None and not stat.S_ISDIR(info.st_mode):
                raise Conflict([path])
            inner = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=here)
            os.close(here)
            here = inner
        yield Folder(here), name
    finally:
        os.close(here)
