"""Compilers, interpreters and other programs, from conda-forge. No package's script is run."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from packaging.specifiers import SpecifierSet

from sandbox.environment.host import Failed, Host
from sandbox.environment.layer import HOME, Layer
from sandbox.environment.platform import Platform
from sandbox.errors import NoImage

PREFIX = f"{HOME}/toolchain"
C_COMPILER = ("gcc", "gxx")
_PYTHONS = [f"3.{minor}" for minor in range(9, 30)]  # the scripts in containers need 3.9
_UNUSED = re.compile(r"/share/(doc|man|info|locale)$|/conda-meta$")
_INSTALL = """
import asyncio, json, os, sys, rattler

async def main(specs, folder, prefix=None, subdir=None, glibc=None):
    machine, platforms = rattler.VirtualPackage.detect(), None
    if subdir:
        facts = {"__unix": "0", "__linux": "5.10", "__glibc": glibc}
        machine = [
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in facts.items()
        ]
        platforms = [subdir, "noarch"]
    records = await rattler.solve(
        ["conda-forge"], specs, platforms=platforms, virtual_packages=machine
    )
    await rattler.install(
        records, folder, platform=subdir and rattler.Subdir(subdir), show_progress=False,
        alternative_target_prefix=prefix, execute_link_scripts=False,
    )
    print(json.dumps({one.name.normalized: str(one.version) for one in records}), flush=True)

try:
    asyncio.run(main(**json.loads(sys.argv[1])))
except Exception as error:
    print(error, file=sys.stderr, flush=True)
    os._exit(1)
os._exit(0)  # the installer's threads can crash the interpreter's shutdown
"""


def name_in(spec: str) -> str:
    return re.split(r"[^\w.-]", spec)[0]


def python_for(specifier: str, platform: Platform) -> str:
    """The image's own series if that will do. Else the oldest, which has the most wheels."""
    wanted, own = SpecifierSet(specifier), platform.python.rpartition(".")[0]
    for series in (own, *_PYTHONS):
        if any(f"{series}.{patch}" in wanted for patch in range(30)):
            return f"python={series}"
    raise NoImage(
        f"The project asks for Python {specifier}, and Coldframe needs 3.9 or newer.",
        'If it runs on a newer one, name that under [sandbox]: toolchain = ["python=3.9"]',
    )


def add_toolchain(layer: Layer, host: Host, specs: Sequence[str], platform: Platform) -> None:
    if not platform.glibc:
        raise NoImage(
            f"The project needs {', '.join(specs)}, and its image has no glibc for that.",
            "Name an `image` under [sandbox] that has them, or one that is based on Debian.",
        )
    host.say(f"Fetching from conda-forge (once): {', '.join(specs)}")
    subdir = f"linux-{platform.machine.replace('x86_64', '64')}"
    folder, versions = _install(host, specs, prefix=PREFIX, subdir=subdir, glibc=platform.glibc)
    named = (f"{name} {versions[name]}" for name in map(name_in, specs) if name in versions)
    host.say(f"Adding to the image: {', '.join(named)}")
    layer.add_folder(PREFIX, folder, lambda entry: not _UNUSED.search(entry.name))


def for_the_host(host: Host, specs: Sequence[str]) -> Path:
    """The folder of programs, of a copy that this machine can run."""
    return _install(host, specs)[0] / "bin"


def _install(host: Host, specs: Sequence[str], **target: str) -> tuple[Path, dict[str, str]]:
    folder = host.new_folder()
    order = json.dumps({"specs": specs, "folder": str(folder), **target})
    try:
        return folder, json.loads(host.run(sys.executable, "-I", "-c", _INSTALL, order))
    except Failed as error:
        raise NoImage(
            f"conda-forge did not give {', '.join(specs)}:\n{error}",
            "Check the network, and `toolchain` under [sandbox]. Or name an `image` there that "
            "has what the project needs.",
        ) from None
