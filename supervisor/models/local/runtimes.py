"""Install the programs that serve a model, each in a folder of its own in the cache."""

import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from sandbox.tether import Tethered, inherited
from supervisor.errors import ModelError
from supervisor.models.waiting import pause, wait_for
from supervisor.progress import Progress

_TORCH = "torch==2.13.0"
_TRANSFORMERS = ("transformers[serving]==5.27.1", "num2words", "pillow", "requests")
_RATTLER = "py-rattler==0.30.0"
_UV = "uv==0.13.15"
_FROM_CONDA_FORGE = """
import asyncio, os, sys, rattler

async def main():
    machine = rattler.VirtualPackage.detect()  # has CUDA only where there is a GPU
    records = await rattler.solve(["conda-forge"], ["llama.cpp"], virtual_packages=machine)
    await rattler.install(records, sys.argv[1], show_progress=False)

asyncio.run(main())
os._exit(0)  # the installer's threads can crash the interpreter's shutdown
"""

Run = Callable[..., None]


def has_gpu() -> bool:
    return Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists()


def transformers(cache: Path, progress: Progress) -> Path:
    def install(folder: Path, run: Run) -> None:
        pip = (folder / "bin/python", "-m", "pip", "install")
        if has_gpu() or sys.platform != "linux":
            run(*pip, _TORCH)
        elif not _install_cpu_torch(folder, run):
            progress.warn("PyTorch's CPU build cannot be reached. Its full one takes about 5 GB.")
            run(*pip, _TORCH)
        run(*pip, *_TRANSFORMERS)

    pins = (_TORCH, *_TRANSFORMERS)
    return _installed("transformers", pins, install, cache, progress) / "bin/transformers"


def _install_cpu_torch(folder: Path, run: Run) -> bool:
    """On Linux the plain package drags in gigabytes of CUDA."""
    python = folder / "bin/python"
    with suppress(ModelError):  # wherever pip is pointed
        run(python, "-m", "pip", "install", f"{_TORCH}+cpu")
        return True
    with suppress(ModelError):  # uv knows where PyTorch publishes it
        run(python, "-m", "pip", "install", _UV)
        options = ("--python", python, "--torch-backend", "cpu")
        run(folder / "bin/uv", "pip", "install", *options, _TORCH)
        return True
    return False


def llama_server(cache: Path, progress: Progress) -> Path:
    if on_path := shutil.which("llama-server"):
        return Path(on_path)

    def install(folder: Path, run: Run) -> None:
        run(folder / "bin/python", "-m", "pip", "install", _RATTLER)
        run(folder / "bin/python", "-c", _FROM_CONDA_FORGE, folder / "conda")

    return _installed("llama.cpp", [_RATTLER], install, cache, progress) / "conda/bin/llama-server"


def _installed(
    name: str,
    pins: Sequence[str],
    install: Callable[[Path, Run], None],
    cache: Path,
    progress: Progress,
) -> Path:
    folder = cache / "runtimes" / name
    stamp, wanted = folder / "installed.txt", "\n".join(pins)

    def run(*argv: str | Path) -> None:
        proxies = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy")
        env = inherited("REQUESTS_CA_BUNDLE", *proxies, prefixes=("PIP_", "UV_", "SSL_", "XDG_"))
        step = Tethered(list(map(str, argv)), env=env, log=folder.with_name(f"{name}.log"))
        try:
            while step.exit_code is None:
                pause(0.1, progress.should_stop)
        finally:
            step.close()
        if step.exit_code:
            raise ModelError(
                f"Installing {name} failed: {step.last_words()}",
                f"See {step.log}. Or start a server such as Ollama, which Coldframe will find.",
            )

    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder.with_name(f"{name}.lock"), thread_local=False)
    wait_for(lock.acquire, progress.should_stop)
    try:
        if not stamp.exists() or stamp.read_text() != wanted:
            progress.say(f"Installing {name} into {folder} (a few minutes, once)")
            progress.doing(f"Installing {name}")
            run(sys.executable, "-m", "venv", "--clear", folder)
            install(folder, run)
            stamp.write_text(wanted)
    finally:
        lock.release()
    return folder
