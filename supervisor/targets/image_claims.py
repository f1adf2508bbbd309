"""Which homes use a target's image. Its name comes from its recipe, so homes can share one.

The claims lie in the cache, which the homes share too.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from quarantine.blobs import write_durably
from quarantine.snapshot import sha256
from supervisor.settings import Settings


class Claim(BaseModel):
    image: str
    home: Path
    made: bool  # by this home, and not only used


def claims_lock(settings: Settings) -> FileLock:
    settings.cache.mkdir(parents=True, exist_ok=True)
    return FileLock(settings.cache / "images.lock")


def claim(settings: Settings, image: str, *, made: bool) -> None:
    """The file's time is that of the last use."""
    path = settings.cache / "images" / _short(image) / f"{_short(str(settings.home))}.json"
    with claims_lock(settings):
        if path.exists() and not made:
            path.touch()
        else:
            write_durably(
                path, Claim(image=image, home=settings.home, made=made).model_dump_json().encode()
            )


def claims(settings: Settings) -> Iterator[tuple[Path, Claim]]:
    """Those of all the homes that still exist."""
    for path in sorted(settings.cache.glob("images/*/*.json")):
        with suppress(FileNotFoundError, ValidationError):
            if (one := Claim.model_validate_json(path.read_bytes())).home.exists():
                yield path, one


def _short(text: str) -> str:
    return sha256(text.encode(errors="replace"))[:20]
