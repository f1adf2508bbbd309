"""Python projects, installed as they declare. The only index is a folder of wheels."""

import io
import tarfile
from pathlib import Path

import pytest

from sandbox.environment.host import Failed, Host
from sandbox.environment.platform import Platform
from sandbox.environment.pyproject import Member, locked, write_lists
from sandbox.environment.uv import Uv
from sandbox.sandbox import Sandbox
from tests.support.project import append, git, snapshot_of, write_files

pytestmark = pytest.mark.slow

APP = """
[build-system]
requires = ["hatchling", "hatch-vcs"]
build-backend = "hatchling.build"
[project]
name = "till"
dynamic = ["version"]
dependencies = [
  "prices", "locked>=1", "unbuilt[x]==9", "absent; sys_platform == 'win32'"
]
scripts.till = "till:main"
[dependency-groups]
test = ["helper"]
lint = ["absent"]
[tool.hatch.version]
source = "vcs"
[tool.hatch.build.hooks.vcs]
version-file = "till/_version.py"
[tool.uv]
sources.prices = { workspace = true }
workspace.members = ["libs/*"]
"""
LOCK = 'version = 1\n[[package]]\nname = "locked"\nversion = "1"\nsource = { registry = "x" }\n'
TESTS = """
import importlib.metadata, os, subprocess

def test_version():
    from till._version import version
    assert version == importlib.metadata.version("till") == "1.2.3"
def test_lock(): assert importlib.metadata.version("locked") == "1"
def test_group(): import helper
def test_built_in_a_container(): import unbuilt
def test_entry_point(): assert subprocess.check_output(["till"]) == b"ring\\n"
def test_own_library(): import prices; assert prices.RATE == 7
def test_link(): assert "RATE" in open("tests/rates").read() and not os.path.lexists("far")
def test_variable(): assert os.environ["SHOP"] == "open"
"""
BACKEND = """
import os, zipfile
FACTS = "Metadata-Version: 2.1\\nName: NAME\\nVersion: 9"
def build_wheel(out, *_):
    with zipfile.ZipFile(f"{out}/NAME-9-py3-none-any.whl", "w") as wheel:
        wheel.writestr("NAME.py", "")
        wheel.writestr("NAME-9.dist-info/METADATA", FACTS)
        wheel.writestr("NAME-9.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("NAME-9.dist-info/RECORD", "")
if os.path.isdir(os.path.dirname(MARK)):
    open(MARK, "w").close()
"""


def source_of(name, mark):
    """A package whose build leaves `mark`, if it runs on the host."""
    return {
        "pyproject.toml": '[build-system]\nrequires=[]\nbuild-backend="b"\nbackend-path=["."]',
        "b.py": BACKEND.replace("NAME", name).replace("MARK", repr(str(mark))),
    }


def write_sdist(folder, name, mark):
    with tarfile.open(folder / f"{name}-9.tar.gz", "w:gz") as tar:
        for path, text in source_of(name, mark).items():
            (entry := tarfile.TarInfo(f"{name}-9/{path}")).size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))


def test_a_project_is_installed_as_it_declares_and_nothing_is_built_on_the_host(
    sandbox, cli, wheel, tmp_path
):
    for name, version in [("locked", 1), ("locked", 2), ("helper", 1)]:
        wheel(name, version)
    for name in ("prices", "unbuilt"):
        write_sdist(tmp_path / "wheels", name, tmp_path / "mark")
    (tmp_path / "wheels/unbuilt-10.tar.gz").touch()
    files = {
        "pyproject.toml": f"# {tmp_path}{APP}",  # no image of an earlier run has it
        "uv.lock": LOCK,
        "till/__init__.py": "def main(): print('ring')",
        "libs/own/pyproject.toml": '[project]\nname = "prices"\nversion = "1"',
        "libs/own/prices.py": "RATE = 0",
        "tests/test_till.py": TESTS,
    }
    folder = write_files(tmp_path / "till", files)
    (folder / "tests/rates").symlink_to("../libs/own/prices.py")
    (folder / "far").symlink_to("../wheels")
    for command in ("init", "add -A", "commit -m first", "tag v1.2.3"):
        git(folder, "-c", "user.name=A", "-c", "user.email=a@example.com", *command.split())

    out, _ = cli.run("init", folder, code=1)
    assert "Not ready: The sandbox lacks the variable SHOP" in out
    assert 'Add `env = { SHOP = "..." }` under [sandbox]' in out
    append(folder / "coldframe.toml", '[sandbox]\nenv = { SHOP = "open" }\n')
    out, err = cli.run("init", folder)
    assert "7 of 8 pass" in out
    assert "Ready: `python3 -m pytest -q` ran 8 tests in" in out
    assert "Adding to the image" not in err

    change = write_files(tmp_path / "change", {"libs/own/prices.py": "RATE = 7"})
    assert cli.json("submit", folder, change)["candidate"]["verdict"] == "fixed"
    assert not (tmp_path / "mark").exists()


EXTENSION = """#include <Python.h>
static PyObject *three(PyObject *self, PyObject *none) { return PyLong_FromLong(2); }
static PyMethodDef methods[] = {{"three", three, METH_NOARGS, 0}, {0}};
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast", 0, -1, methods};
PyMODINIT_FUNC PyInit_fast(void) { return PyModule_Create(&module); }
"""
SETUP = """from setuptools import Extension, setup
fast = Extension("count.fast", ["count/fast.c"], optional=True)
setup(name="count", version="1", packages=["count"], ext_modules=[fast],
      install_requires=[*["one"]])
"""
COUNTING = """import sys, one, count.fast
def test_python(): assert sys.version_info[:2] == (3, 14)
def test_three(): assert count.fast.three() == 3
"""


def test_an_extension_is_built_for_the_projects_python_and_again_for_a_change(
    toolchain, cli, wheel, tmp_path
):
    toolchain("c")
    wheel("one", 1)
    files = {".python-version": "3.14\n", "setup.py": SETUP, "test_count.py": COUNTING}
    source = {"count/__init__.py": "", "count/fast.c": EXTENSION}
    folder = write_files(tmp_path / "count", files | source)
    out, _ = cli.run("init", folder)
    assert "1 of 2 pass" in out
    assert "Python ==3.14.*" in out

    def submitted(code):
        change = write_files(tmp_path / "change", {"count/fast.c": code})
        return cli.json("submit", folder, change)["candidate"]

    right, wrong = submitted(EXTENSION.replace("(2)", "(3)")), submitted("no C at all")
    assert right["verdict"] == "fixed"
    assert "never compiled" not in str(right["reasons"])
    assert (wrong["verdict"], wrong["base"]["visible"]["passed"]) == ("broken", 1)
    assert "The build failed: count/fast.c:1:1: error" in wrong["reasons"][0]


@pytest.fixture
def uv(tmp_path):
    """With no container to build in."""
    host = Host(Sandbox(None, ""), tmp_path, print)
    return Uv(host, Platform("x86_64", "2.36", "3.12.1", "", []), None)


def installed(uv, files, *lines):
    copy, member = uv.host.new_folder(), Member.read("", files, uv.host)
    member.write_to(copy)
    write_lists(copy, snapshot_of(files).files)
    (copy / "locked.in").write_text("\n".join(locked(uv, copy)))
    options = ["-c", "locked.in", *(f"--group={name}" for name in member.groups)]
    site = uv.install([".", *lines], options, cwd=copy)
    return sorted(Path(path).stem for path in site.glob("*.dist-info"))


def test_poetrys_ranges_markers_groups_and_lock_hold(uv, wheel):
    for name in "abc":
        for version in ("1.0", "1.5", "2.0"):
            wheel(name, version)
    manifest = """[tool.poetry]\nname = "poem"\nversion = "1"
        [tool.poetry.dependencies]\npython = "^3.9"\na = "^1.0"\nb = "^1 || ^2"
        windows = { version = "*", markers = "sys_platform == 'win32'" }
        mac = { version = "*", platform = "darwin" }
        old = { version = "*", python = "<3.10" }
        [tool.poetry.group.test.dependencies]\nc = "~1.0\""""
    files = {"pyproject.toml": manifest, "poetry.lock": '[[package]]\nname = "b"\nversion = "1.0"'}
    assert installed(uv, files) == ["a-1.5", "b-1.0", "c-1.0"]


@pytest.mark.parametrize("how", ["list", "source"])
def test_an_editable_folder_outside_the_project_is_not_built(uv, tmp_path, how):
    other = write_files(tmp_path / "other", source_of("other", tmp_path / "mark"))
    place = f'{{ path = "{other}", editable = true }}'
    source = f'dependencies = ["other"]\n[tool.uv.sources]\nother = {place}'
    files = {"pyproject.toml": '[project]\nname = "app"\n' + source * (how == "source")}
    with pytest.raises(Failed, match="isabled"):
        installed(uv, files | {"more.txt": f"-e {other}" * (how == "list")}, "-r more.txt")
    assert not (tmp_path / "mark").exists()
