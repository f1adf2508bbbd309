"""Prepare the image that every container starts from."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from docker.errors import APIError, NotFound
from filelock import FileLock

from sandbox.engine import Engine
from sandbox.errors import NoImage, engine_faults

REGISTRY_IMAGE = "python:3.12-slim"
LOCAL_IMAGE = "localhost/coldframe-debian:1"


def find_image(engine: Engine, name: str | None = None) -> str | None:
    """The id of the image that `prepare_image` would return, if the engine has it already."""
    for candidate in [name] if name else [LOCAL_IMAGE, REGISTRY_IMAGE]:
        with engine_faults("looking for the image"):
            try:
                return str(engine.api.inspect_image(candidate)["Id"])
            except NotFound:
                continue
    return None


def prepare_image(
    engine: Engine, name: str | None, *, pull: bool, cache: Path, say: Callable[[str], None]
) -> str:
    """The id of the image `name`, or of a default one: pulled, or else built from Debian.

    Raises NoImage.
    """
    if image := find_image(engine, name):
        return image
    wanted = name or REGISTRY_IMAGE
    why_not = "pulling is turned off"
    if pull:
        say(f"Pulling the image {wanted}")
        why_not = _pull(engine, wanted)
        if image := find_image(engine, wanted):
            return image
    missing = f"{engine.name} does not have the image {wanted} ({why_not})."
    if name:
        raise NoImage(missing, "Pull or build it, or unset COLDFRAME_IMAGE to use the default.")
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "image.lock"):
        return find_image(engine) or _import(engine, _debian_root(cache, missing, say), say)


def _pull(engine: Engine, name: str) -> str:
    """Pull the image; say what went wrong in case it is still missing afterwards."""
    with engine_faults("pulling the image"):
        try:
            steps = engine.api.pull(name, stream=True, decode=True)
            errors = [step["error"] for step in steps if step.get("error")]
        except APIError as error:
            errors = [error.explanation]
    return f"the pull failed: {str(errors[-1])[:200]}" if errors else "the pull gave nothing"


def _debian_root(cache: Path, missing: str, say: Callable[[str], None]) -> Path:
    archive = cache / "debian-root-1.tar"
    if archive.exists():
        return archive
    search = f"{os.environ.get('PATH', '')}:/usr/sbin:/sbin"
    options = ["--variant=minbase", "--include=python3,python3-pytest", "bookworm"]
    if os.geteuid() != 0 or not (debootstrap := shutil.which("debootstrap", path=search)):
        script = (
            "apt-get install -y debootstrap && root=$(mktemp -d) && chmod 755 $root && "
            f"debootstrap {' '.join(options)} $root && tar -C $root -cf {archive} . && rm -r $root"
        )
        raise NoImage(missing, f"To build one without a registry, run: sudo sh -c '{script}'")
    say("Building the image from Debian's packages (about a minute, once)")
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        root, draft = Path(scratch, "root"), Path(scratch, "root.tar")
        leave_out = ["--exclude=*.deb", "--exclude=./usr/share/doc", "--exclude=./usr/share/locale"]
        for argv in (
            [debootstrap, *options, str(root)],
            ["tar", "-C", str(root), "--one-file-system", *leave_out, "-cf", str(draft), "."],
        ):
            done = subprocess.run(
                argv, capture_output=True, text=True, env=os.environ | {"PATH": search}, umask=0o022
            )
            if done.returncode:
                raise NoImage(
                    f"Building the image failed: {(done.stdout + done.stderr).strip()[-300:]}",
                    "Check that Debian's mirror can be reached, or set COLDFRAME_IMAGE.",
                )
        draft.rename(archive)
    return archive


def _import(engine: Engine, archive: Path, say: Callable[[str], None]) -> str:
    say(f"Importing the image into {engine.name}")
    with engine_faults("importing the image"):
        # Podman ignores a separate tag; both engines take it as part of the name.
        reply = engine.api.import_image_from_file(str(archive), repository=LOCAL_IMAGE)
    if image := find_image(engine, LOCAL_IMAGE):
        return image
    raise NoImage(
        f"{engine.name} could not import {archive}: {reply.strip()[-300:]}",
        "Delete that file and try again.",
    )
