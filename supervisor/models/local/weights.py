"""Get a model's files from the Hugging Face hub."""

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quarantine.blobs import write_durably
from sandbox.errors import Stopped
from supervisor.errors import ModelError
from supervisor.models.waiting import wait_for
from supervisor.progress import Progress

_QUANTS = ("q4_k_m", "q8_0", "")
_BESIDE_WEIGHTS = (".safetensors", ".json", ".txt", ".jinja", ".model", ".tiktoken")


def local_weights(name: str, cache: Path) -> Path | None:
    """The folder or .gguf file for `name`, if it needs no download."""
    path = Path(name)
    if not path.is_absolute():
        note = _note(name, cache)
        if not note.exists():
            return None
        path = Path(note.read_text())
    if path.is_dir() and not any(path.glob("*.safetensors")):
        return path / files_to_fetch(name, [file.name for file in path.iterdir()], "")[0]
    return path if path.exists() else None


def download(name: str, cache: Path, progress: Progress) -> Path:
    """`name` is owner/name, with :QUANT to pick among GGUF files."""
    try:
        path = wait_for(lambda: _fetch(name, progress), progress.should_stop)
    except (ModelError, Stopped):
        raise
    except Exception as error:  # the hub's client lets the errors of three libraries through
        said = " ".join(str(error).split())[:200]
        raise ModelError(
            f"Could not download {name}: {said}",
            "Check the name and the connection; a gated model needs HF_TOKEN. Or name another "
            "with --model, or start a server such as Ollama.",
        ) from error
    write_durably(_note(name, cache), str(path).encode())
    return path


def files_to_fetch(name: str, files: Sequence[str], quant: str) -> list[str]:
    """One GGUF with its parts, or else the safetensors and what stands beside them."""
    top = sorted(file for file in files if "/" not in file)
    if not quant and any(file.endswith(".safetensors") for file in top):
        return [file for file in top if file.endswith(_BESIDE_WEIGHTS)]
    ggufs = sorted(file for file in files if file.endswith(".gguf") and "mmproj" not in file)
    for wanted in [quant.lower()] if quant else _QUANTS:
        if matching := [file for file in ggufs if wanted in file.lower()]:
            shortest = _without_part(min(matching, key=len))
            parts = [file for file in ggufs if _without_part(file) == shortest]
            return [shortest] if shortest in ggufs else parts
    raise ModelError(
        f"{name} has no {quant or 'safetensors or'} GGUF weights.",
        f"Its GGUF files are: {', '.join(ggufs)}." if ggufs else "Name another model.",
    )


def _without_part(file: str) -> str:
    return re.sub(r"-\d{5}-of-\d{5}", "", file)


def _fetch(name: str, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        """Hands the hub client's byte counts to our own display."""

        def __init__(self, **options: Any) -> None:
            super().__init__(
                total=options.get("total"), initial=options.get("initial", 0), disable=True
            )
            self.shown = 0.0

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if time.monotonic() - self.shown > 0.2 and self.total:
                self.shown = time.monotonic()
                progress.doing(f"Downloading {name}, MB", int(self.n) >> 20, int(self.total) >> 20)

    repository, _, quant = name.partition(":")
    progress.say(f"Downloading {name}")
    wanted = files_to_fetch(name, list_repo_files(repository), quant)
    paths = [Path(hf_hub_download(repository, file, tqdm_class=Bar)) for file in wanted]
    return paths[0] if paths[0].suffix == ".gguf" else paths[0].parent


def _note(name: str, cache: Path) -> Path:
    """Written once a download is whole, so that later runs need no network."""
    return cache / "downloads" / name.replace("/", "--")
