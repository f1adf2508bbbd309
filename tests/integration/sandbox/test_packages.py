"""How a project's packages get into the image."""

import os
import zipfile
from dataclasses import replace

import pytest

from sandbox.packages import Packages, Project, add_packages
from sandbox.process import Job
from tests.support.machine import containers
from tests.support.project import append, snapshot_of, write_files


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """Puts a package with one module into the only place where pip may look."""
    (folder := tmp_path / "wheels").mkdir()
    monkeypatch.setenv("PIP_FIND_LINKS", f"{folder} {os.environ['PIP_FIND_LINKS']}")

    def make(name, version, *requires):
        info, needs = (
            f"{name}-{version}.dist-info",
            "".join(f"Requires-Dist: {r}\n" for r in requires),
        )
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as packed:
            packed.writestr(f"{name}.py", f"def main(): print('{name} {version}')")
            packed.writestr(
                f"{info}/METADATA",
                f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
            )
            packed.writestr(
                f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
            )
            packed.writestr(
                f"{info}/entry_points.txt", f"[console_scripts]\n{name} = {name}:main\n"
            )
            packed.writestr(f"{info}/RECORD", f"{name}.py,,\n")

    return make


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


def test_only_adding_or_rebuilding_changes_the_image(
    sandbox, cli, project, wheel, dashboard, tmp_path
):
    name = f"dep{os.urandom(4).hex()}"  # no image of an earlier run has it
    wheel(name, 1)
    cli.run("target", "add", project)
    write_files(project, {"requirements.txt": name})
    append(project / "shout.py", f"import {name}\n")
    said = cli.fails("score", project)
    assert "coldframe target rebuild shout" in said
    assert f"No module named '{name}'" in said

    cli.run("target", "rebuild", "shout")
    change = write_files(tmp_path / "change", {"shout.py": f"import {name}\nshout = str.upper\n"})
    candidate = cli.json("submit", project, change)["candidate"]
    assert candidate["verdict"] == "improved"
    wheel(name, 2)
    cli.run("target", "rebuild", "shout")
    assert "the image changed" in dashboard.client.get(f"/candidates/{candidate['id']}").text

    write_files(project, {"requirements.txt": "absent"})
    assert "No matching distribution found for absent" in cli.fails("target", "add", project)


@pytest.mark.parametrize("path", ["requirements.txt", "pyproject.toml", "lib/.gitignore"])
def test_no_candidate_can_add_a_dependency(propose, project, path):
    config = project / "coldframe.toml"
    config.write_text(config.read_text().replace('"lib/**"', '"**"'))
    candidate = propose("shout = str.upper\n", {path: "x"})
    assert (candidate.verdict, "only a person" in candidate.headline) == ("rejected", True)


def test_the_sandbox_table_sets_the_limits_and_the_image(sandbox, cli, project):
    write_files(project, {"shout.py": "big = b'x' * 300_000_000\nshout = str.upper\n"})
    assert cli.json("score", project)["hidden"]["passed"] == 8
    append(project / "coldframe.toml", "[sandbox]\nmemory_mb = 128\n")
    assert "does not load" in cli.fails("score", project)
    append(project / "coldframe.toml", 'image = "localhost/absent"\n')
    assert "does not have the image localhost/absent" in cli.fails("score", project)
