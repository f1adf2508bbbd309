"""What a target's image is made from."""

import pytest

from corpus.errors import CorpusError
from corpus.languages.node import Node
from corpus.languages.rust import Rust
from corpus.project.manifests import packages_for
from corpus.target import parse_target
from quarantine.archive import check, pack, unpack
from quarantine.errors import Rejected
from quarantine.snapshot import File, Snapshot
from sandbox.environment.for_tests import needed_by_tests
from sandbox.environment.host import Failed
from sandbox.environment.platform import Platform
from sandbox.environment.pyproject import Member, locked
from sandbox.environment.toolchain import python_for
from sandbox.errors import NoImage, Stopped
from sandbox.packages import Packages, Project, image_with
from sandbox.sandbox import Sandbox
from supervisor.settings import load_settings
from supervisor.targets.images import Recipe
from supervisor.targets.state import read_state
from tests.support.project import CONFIG, snapshot_of, write_files

TESTS = 'name = "t"\ntask = "t"\neditable = ["a"]\n[score]\nkind = "tests"\n'
GROUPS = '[dependency-groups]\ntest = []\ndev = ["rich", { include-group = "test" }]\ndocs = []'


def packages(files, more="", version=""):
    return packages_for(parse_target((TESTS + more).encode()), snapshot_of(files), version)


def named(name, more=""):
    return f'[project]\nname = "{name}"\n{more}'


def test_a_part_of_the_project_is_installed_if_it_has_tests_or_is_needed():
    files = {
        "pyproject.toml": named("app", 'dependencies = ["my_core>=1"]'),
        "core/pyproject.toml": named(
            "my-core", '[tool.uv.sources]\nfar = { path = "../vendor/x" }'
        ),
        "vendor/x/pyproject.toml": named("far"),
        "plugin/setup.py": "setup()",
        "plugin/tests/test_it.py": "",
        "unrelated/pyproject.toml": named("unrelated"),
        "examples/shop/pyproject.toml": named("shop"),
        "examples/shop/tests/test_it.py": "",
    }
    assert packages(files).folders == ("", "core", "plugin", "vendor/x")


@pytest.mark.parametrize(
    ("files", "series"),
    [
        ({"pyproject.toml": named("a", 'requires-python = ">=3.9"')}, "3.11"),
        ({"pyproject.toml": named("a", 'requires-python = ">=3.12,<4"')}, "3.12"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.13"'}, "3.13"),
        ({"setup.py": "setup(\n    python_requires='<3.11',\n)"}, "3.9"),
        ({"pyproject.toml": named("a"), ".python-version": "\ufeff3.14.1\r\n"}, "3.14"),
    ],
)
def test_the_python_that_it_asks_for(files, series):
    image = Platform("x86_64", "2.36", "3.11.2", "", [])
    assert python_for(packages(files).python, image) == f"python={series}"
    with pytest.raises(NoImage, match=r"needs 3\.9 or newer"):
        python_for("==3.7.*", image)


@pytest.mark.parametrize(
    ("files", "more", "toolchain"),
    [
        ({"setup.py": "setup()", "a/fast.c": ""}, "", "gcc gxx"),
        ({"setup.py": "setup()", "tests/data.c": "", "package.json": "{}"}, "", ""),
        ({"package.json": "{}", ".nvmrc": "v22.3"}, 'command = "npx jest"', "nodejs=22"),
        (
            {"package.json": "{}"},
            'command = "jest"\n[sandbox]\ntoolchain = ["nodejs=20"]',
            "nodejs=20",
        ),
        ({"go.mod": ""}, 'command = "make"\nreport = "r.xml"', "go-nocgo"),
        ({"Cargo.toml": "", "rust-toolchain": "1.80.1"}, 'command = "cargo test"', "gcc rust=1.80"),
    ],
)
def test_the_toolchain_follows_from_the_project_and_the_command(files, more, toolchain):
    assert packages(files, more).toolchain == tuple(toolchain.split())


@pytest.mark.parametrize(
    ("files", "names", "lines"),
    [
        ({"pyproject.toml": "[dependency-groups]\ntests = []\ndev = []"}, ["tests"], []),
        (
            {"requirements/test.txt": "", "requirements-dev.txt": ""},
            [],
            ["-r requirements/test.txt"],
        ),
        (
            {"tox.ini": "[testenv]\ndeps =\n a\n py27: no\n -r{toxinidir}/b.txt"},
            [],
            ["a", "-r b.txt"],
        ),
        ({"pyproject.toml": '[tool.hatch.envs.default]\ndependencies = ["a"]'}, [], ["a"]),
        ({"pyproject.toml": GROUPS}, ["test", "dev"], []),
        ({"pyproject.toml": "[tool.uv]\ndev-dependencies = []"}, ["dev"], []),
    ],
)
def test_what_the_tests_need(files, names, lines):
    manifests = packages(files).manifests
    choice = needed_by_tests(member := Member.read("", manifests, None), manifests)
    assert ([name for name in choice.names if name in member.groups], choice.lines) == (
        names,
        lines,
    )


def test_the_image_changes_with_the_manifests_and_with_nothing_else():
    files = {"pyproject.toml": named("a"), "uv.lock": "version = 1\n", "a.py": ""}
    assert packages(files | {"a.py": "1", "uv.lock": "version = 1\r\n"}, "", "2") == packages(files)
    assert packages(files | {"uv.lock": ""}) != packages(files)
    assert packages({"pyproject.toml": named("a", "# hatch-vcs")}, "", "2").version == "2"


def test_a_released_targets_image_keeps_its_name():
    released = Packages(requirements=("a>=1",), project=Project(name="b"))
    assert image_with("sha256:0", released, ["pytest"]).endswith(":b3df0d0a9ead3819854e")


def test_a_target_takes_only_the_files_that_it_names():
    files, more = {"pyproject.toml": named("a"), "b.txt": ""}, '[sandbox]\ndependencies = ["b.txt"]'
    found = packages(files, more)
    assert (found.folders, found.files, list(found.manifests)) == ((), ("b.txt",), ["b.txt"])
    with pytest.raises(CorpusError, match=r"no b\.txt"):
        packages({}, more)


@pytest.mark.parametrize("value", ['"$TOKEN"', '"a:${HOME}"', '"/x:$PATH"', "1"])
def test_a_variable_has_a_literal_value(value):
    with pytest.raises(CorpusError, match=r"`sandbox\.env`"):
        packages({}, f"[sandbox]\nenv = {{ A = {value} }}")


@pytest.mark.parametrize(
    "path", ["requirements.txt", "pyproject.toml", "lib/.gitignore", "uv.lock"]
)
def test_no_candidate_can_add_a_dependency(rows, project, path):
    write_files(project, {"coldframe.toml": CONFIG.replace('"lib/**"', '"**"')})
    state = read_state(rows.home, project)
    archive = unpack(pack("shout", state.base, {path: File(b"x")}))
    with pytest.raises(Rejected, match="only a person"):
        check(archive, state.rules, state.base)


def test_an_image_is_built_by_one_at_a_time(monkeypatch, tmp_path):
    settings = load_settings().model_copy(update={"cache": tmp_path})
    recipe, sandbox = (
        Recipe(None, tools=["pytest"]),
        Sandbox(None, "base", should_stop=lambda: True),
    )

    def build_meanwhile(*_):
        with pytest.raises(Stopped):  # while it waits
            recipe.build(sandbox, settings, print)
        return "the first"

    monkeypatch.setattr("supervisor.targets.images.add_packages", build_meanwhile)
    assert recipe.build(sandbox, settings, print) == "the first"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[project]\n<<<<<<< HEAD", r"lib/pyproject.toml is not valid TOML: .* line 2"),
        ("[project]\nversion = 1.0", "lib/pyproject.toml, `project.version` should be text"),
        ('[project]\noptional-dependencies = ["a"]', "optional-dependencies` should be a table"),
        ('[dependency-groups]\ndev = "ruff"', "`dependency-groups.dev` should be a list"),
    ],
)
def test_a_faulty_pyproject_is_named_with_the_place(text, words):
    with pytest.raises(Failed, match=words):
        Member.read("lib", {"lib/pyproject.toml": text}, None)


def test_a_faulty_lock_is_named_and_a_version_from_before_the_standard_is_passed_over(tmp_path):
    entry = '[[package]]\nname = "{}"\nversion = "{}"\n'.format
    write_files(tmp_path, {"poetry.lock": entry("pytz", "2013d") + entry("rich", "13.1")})
    assert locked(None, tmp_path) == ["rich==13.1"]
    write_files(tmp_path, {"poetry.lock": '[[package]]\nversion = "1"'})
    with pytest.raises(Failed, match=r"poetry\.lock, `package\.0\.name` is missing"):
        locked(None, tmp_path)


@pytest.mark.parametrize(
    ("language", "path", "data", "spec"),
    [
        (Node, ".nvmrc", "v20.1\r\n".encode("utf-16"), "nodejs=20"),
        (Node, ".nvmrc", b"# 16 is too old\nlts/Hydrogen\n", "nodejs=18"),
        (Rust, "rust-toolchain.toml", b'# not 1.70\n[toolchain]\nchannel = "1.80"', "rust=1.80"),
    ],
)
def test_the_version_of_a_toolchain_is_read_as_people_write_it(language, path, data, spec):
    assert language().toolchain(Snapshot({path: File(data)}))[0] == spec
