"""Adding packages to an image, on Docker and on Podman."""

import os
from dataclasses import replace

import pytest

from sandbox.packages import Packages, Project, add_packages
from sandbox.process import Job
from tests.support.machine import containers
from tests.support.project import snapshot_of


@pytest.mark.parametrize("engine", ["podman", "docker"])
def test_packages_are_picked_for_the_images_python_on_both_engines(request, engine, wheel):
    sandbox = request.getfixturevalue(engine)
    its = sandbox.run(Job(["python3", "-V"])).stdout.decode().split()[1]
    wheel(
        "alpha",
        1,
        f"beta; python_full_version == '{its}'",
        f"absent; python_full_version != '{its}'",
        "app",
    )
    wheel("beta", 1)
    wheel("app", 1)
    project = Project(
        name="app", version="7.1", entry_points={"console_scripts": {"go": "app:main"}}
    )
    packages = Packages(
        requirements=("alpha",), project=project, edition=int.from_bytes(os.urandom(4))
    )
    image = add_packages(sandbox, packages, [], print)
    try:
        version = "python3 -c 'import importlib.metadata as m; print(m.version(\"app\"))'"
        files = snapshot_of({"src/app.py": "def main(): print('mine')"}).files
        result = replace(sandbox, image=image).run(
            Job(["sh", "-c", f"alpha; beta; go; {version}"], files)
        )
        assert result.tail(500) == "alpha 1\nbeta 1\nmine\n7.1\n"
        replace(sandbox, image=image).verify()
        assert containers(sandbox.engine, sandbox.label) == []
    finally:
        sandbox.engine.api.remove_image(image, force=True)
