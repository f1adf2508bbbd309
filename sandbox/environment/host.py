"""The programs that download on the host. None of them is allowed to run what it fetches."""

import re
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from sandbox.process import POLL_SECONDS, Files
from sandbox.sandbox import Sandbox
from sandbox.tether import inherited

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_SETTINGS = ("PIP_", "UV_", "SSL_", "XDG_", "NPM_CONFIG_", "npm_config_", "GO", "CARGO_")


class Failed(Exception):
    """With what the program said."""


@dataclass(frozen=True)
class Host:
    """`folder` is scratch space. Waiting ends when the sandbox's run is stopped."""

    sandbox: Sandbox
    folder: Path
    say: Callable[[str], None]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def run(self, *argv: str | Path, cwd: Path | None = None, env: Mapping[str, str] = {}) -> str:
        """Its standard output. Raises Failed."""
        names = *_PROXIES, *map(str.lower, _PROXIES), "NODE_EXTRA_CA_CERTS", "SSH_AUTH_SOCK"
        env = {**inherited(*names, prefixes=_SETTINGS), "NO_COLOR": "1", **env}
        with (
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile() as err,
            subprocess.Popen(
                argv,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                cwd=cwd or self.folder,
                env=env,
            ) as child,
        ):
            try:
                while child.poll() is None:
                    self.sandbox.pause(POLL_SECONDS)
            finally:
                child.kill()
            out.seek(0)
            err.seek(0)
            printed, complaint = (one.read().decode(errors="replace") for one in (out, err))
        if child.returncode:
            complaint = re.sub(r"(?m)^(warning:|npm warn) .*\n", "", complaint)
            said = complaint.strip() or printed.strip() or f"exit code {child.returncode}"
            raise Failed(self.fit_to_show(said))
        return printed

    def fit_to_show(self, text: str) -> str:
        """Without passwords in addresses, and without the scratch folder's name."""
        text = re.sub(rf"(file://)?{re.escape(str(self.folder))}/\w+/?", "./", text)
        return re.sub(r"//[^/@\s]+@", "//", text)[-1500:]


def write_files(folder: Path, files: Files) -> Path:
    for path, (data, executable) in files.items():
        (file := folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        file.chmod(0o755 if executable else 0o644)
    return folder


def read_files(folder: Path) -> dict[str, tuple[bytes, bool]]:
    """Without links, which could lead to any file of the host."""
    paths = (p for p in sorted(folder.rglob("*")) if p.is_file() and not p.is_symlink())
    return {
        str(path.relative_to(folder)): (path.read_bytes(), bool(path.stat().st_mode & 0o100))
        for path in paths
    }
