"""The toolchains that tests use. `setup.sh test` fetches them, so that no test has to."""

import shutil
import tempfile
from pathlib import Path

from sandbox.engine import find_engine, start_podman
from sandbox.environment.build import with_toolchain
from sandbox.environment.host import Host
from sandbox.environment.platform import platform_of
from sandbox.image import prepare_image
from sandbox.sandbox import Sandbox
from supervisor.settings import Settings

TOOLCHAINS = {
    "c": ["gcc", "gxx", "python=3.14"],
    "node": ["nodejs=24"],
    "go": ["go-nocgo"],
    "rust": ["gcc", "rust"],
}


def main():
    with start_podman() if shutil.which("podman") else find_engine(None) as engine:
        sandbox = Sandbox(
            engine, prepare_image(engine, None, pull=False, cache=Settings().cache, say=print)
        )
        platform = platform_of(sandbox)
        for specs in TOOLCHAINS.values():
            with tempfile.TemporaryDirectory() as folder:
                with_toolchain(Host(sandbox, Path(folder), print), specs, platform, lambda _: None)


if __name__ == "__main__":
    main()
