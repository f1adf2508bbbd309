"""What a project declares, and how it gets into the image."""

import os
import zipfile
from dataclasses import replace

import pytest

from corpus.errors import CorpusError
from corpus.project.dependencies import declared_packages
from corpus.target import parse_target
from sandbox.packages import Packages, Project, add_packages
from sandbox.process import Job
from tests.support.machine import containers
from tests.support.project import CONFIG, append, snapshot_of, write_files

TESTS = 'name = "t"\ntask = "t"\neditable = ["a"]\n[score]\nkind = "tests"\n'
PYPROJECT = """[project]
name = "my-app"
version = "1.2"
dependencies = ["a>=1"]
optional-dependencies = { test = ["b", "My_App[fast]"], fast = ["c"], docs = ["no"] }
[dependency-groups]
test = ["d", { include-group = "shared" }]
shared = ["e"]
dev = ["no"]
"""


def declared(files, config=TESTS):
    return declared_packages(parse_target(config.encode()), snapshot_of(files))


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"pyproject.toml": PYPROJECT}, "a>=1 b c d e"),
        (
            {
                "requirements.txt": "a==1 \\\n --hash=0 #\n-r sub/b.txt\n-e .",
                "sub/b.txt": "b\n-r ../requirements.txt",
                "requirements-dev.txt": "c",
            },
            "a==1 b c",
        ),
        (
            {"setup.cfg": "[options]\ninstall_requires =\n a\n[options.extras_require]\ntests = b"},
            "a b",
        ),
        (
            {
                "setup.py": "NEEDS = ['a']\n"
                "setup(install_requires=NEEDS, tests_require=['b'], x=open(0))"
            },
            "a b",
        ),
        ({"tox.ini": "[testenv]\ndeps =\n a\n py27: no\n"}, "a"),
        (
            {
                "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.9"\na = "^1.2"\n'
                '[tool.poetry.group.dev.dependencies]\nb = "*"'
            },
            "a==1.*,>=1.2 b",
        ),
        ({"pytest.ini": "[pytest]\naddopts = -q\n  --cov=app\n"}, "pytest-cov"),
    ],
    ids=["pyproject", "requirements", "setup.cfg", "setup.py", "tox", "poetry", "plugin"],
)
def test_dependencies_are_read_with_their_test_groups(files, wanted):
    assert declared(files).packages.requirements == tuple(wanted.split())


@pytest.mark.parametrize(
    "files",
    [
        {"setup.py": "setup(install_requires='one\\n# why\\ntwo')"},
        {"setup.py": "setup(extras_require={'test': 'one'}, tests_require='two')"},
        {"pyproject.toml": '[project]\ndependencies = "one"\n[dependency-groups]\ntest = "two"'},
    ],
)
def test_a_text_in_place_of_a_list_is_read_by_lines_and_not_by_letters(files):
    found = declared(files)
    assert (found.packages.requirements, found.left_out) == (("one", "two"), [])


@pytest.mark.parametrize(
    ("rule", "held"),
    [("^1.2.3", "1"), ("^0.2.3", "0.2"), ("^0.0.3", "0.0.3"), ("^0.0", "0.0"), ("~1.2.3", "1.2")],
)
def test_poetrys_ranges_hold_the_numbers_that_poetry_holds(rule, held):
    found = declared({"pyproject.toml": f'[tool.poetry.dependencies]\na = "{rule}"'})
    assert found.packages.requirements == (f"a=={held}.*,>={rule[1:]}",)


def test_a_warning_or_an_error_names_the_file_that_has_the_line():
    files = {"setup.py": "setup()", "requirements.txt": "b"}
    toml = '[project]\ndependencies = ["a @ file:///x"]\noptional-dependencies.test = [{}]'
    found = declared(files | {"pyproject.toml": toml.format('"c @ file:///y"')})
    assert [line.partition(":")[0] for line in found.left_out] == ["pyproject.toml"] * 2
    with pytest.raises(CorpusError, match=r"in pyproject\.toml are not written as expected"):
        declared(files | {"pyproject.toml": toml.format(7)})


def test_a_target_takes_only_what_it_needs_or_names():
    files = {"pyproject.toml": PYPROJECT, "other.txt": "z"}
    assert declared(files, CONFIG).packages.requirements == ("a>=1",)
    named = TESTS + '[sandbox]\ndependencies = ["other.txt"]\npackages = ["y"]\n'
    assert declared(files, named).packages.requirements == ("y", "z")
    with pytest.raises(CorpusError, match=r"no other\.txt"):
        declared({}, named)


def test_addresses_are_left_out_with_a_warning_that_holds_no_password():
    found = declared({"requirements.txt": "-i https://me:secret@example.invalid\na @ file:///x\nb"})
    assert (found.packages.requirements, len(found.left_out)) == (("b",), 2)
    assert "secret" not in str(found.left_out)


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
