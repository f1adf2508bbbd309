import gc
import os
import shutil
import sys
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright
from sqlmodel import select

from operators.screen import find_browser
from sandbox.engine import start_podman
from sandbox.image import prepare_image
from sandbox.sandbox import Sandbox
from supervisor.api import Goals
from supervisor.goals.define import datasources
from supervisor.progress import Silent
from supervisor.settings import Settings, load_settings
from supervisor.store.home import Home
from supervisor.store.tables.goals import Observation
from tests.support.cli import Cli
from tests.support.dashboard import Dashboard
from tests.support.forks import Forks
from tests.support.fuzz import examples
from tests.support.goals import DAY, Rows
from tests.support.machine import (
    docker_engine,
    headless_shell,
    memory_folder,
    missing,
    postgres_server,
)
from tests.support.model_server import ModelServer
from tests.support.pages import signed_in
from tests.support.project import append, make_project
from tests.support.quick_podman import can_be_quicker, quick_podman
from tests.support.review import Review
from tests.support.scored import scored
from tests.support.tables import settings_with_tables
from tests.support.wheels import write_wheel

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=examples(100)
)
hypothesis_settings.load_profile("seeded")

CACHE = Settings().cache  # shared with `make test`, which put the image and the model there
_WEIGHTS = {"slow": 20, "live": 100}  # by marker; each engine, command or browser counts 1


def pytest_configure():
    if folder := memory_folder():
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", folder)


def pytest_xdist_auto_num_workers():
    """More than there are cores, since a test spends much of its time waiting."""
    return min(os.cpu_count() + 2, 8)


def pytest_collection_modifyitems(items):
    """Files that start many processes go first, so that the quick ones fill the gaps at the end."""
    weights = Counter()
    for item in items:
        weights[item.path] += len({"sandbox", "cli", "browser"}.intersection(item.fixturenames))
        weights[item.path] += sum(_WEIGHTS.get(mark.name, 0) for mark in item.iter_markers())
    items.sort(key=lambda item: -weights[item.path])


def pytest_collection_finish():
    gc.freeze()  # so that no collection searches the imports again


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """A home for each test, no keys, and no way to a server that the test did not start."""
    for name in os.environ:
        if name.startswith(("COLDFRAME_", "OPENAI_", "ANTHROPIC_", "DBOS", "PIP_", "GIT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COLDFRAME_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLDFRAME_CACHE", str(CACHE))
    monkeypatch.setenv("COLDFRAME_MODEL_PORTS", "none")
    monkeypatch.setenv("COLDFRAME_PULL", "false")
    monkeypatch.setenv("COLDFRAME_KEEP_AWAKE", "false")
    monkeypatch.setenv("COLDFRAME_SPARE_CONTAINERS", "0")  # see the fixture `spares`
    monkeypatch.setenv("COLDFRAME_BEHAVIOUR_CALLS", "0")  # see the fixture `behaviour`
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(Path(sys.prefix, "wheels")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine.sock")


def _sandbox_on(engine):
    # An ordinary user cannot build the image; `make test` has pulled it for the first engine.
    pull = os.geteuid() != 0 and not os.environ.get("CI")
    return Sandbox(engine, prepare_image(engine, None, pull=pull, cache=CACHE, say=print))


@pytest.fixture(scope="session")
def podman():
    with start_podman() if shutil.which("podman") else missing("Podman") as engine:
        yield _sandbox_on(engine)


@pytest.fixture(scope="session")
def docker():
    with docker_engine() as engine:
        yield _sandbox_on(engine)


@pytest.fixture(scope="session")
def usual(request):
    """The engine that a person on this machine would get."""
    return request.getfixturevalue("podman" if shutil.which("podman") else "docker")


@pytest.fixture(scope="session")
def quickest(usual):
    if usual.engine.name == "Podman" and can_be_quicker(about := usual.engine.api.info()):
        with quick_podman(about) as engine:
            yield Sandbox(engine, usual.image)
    else:
        yield usual


@pytest.fixture
def sandbox(quickest, monkeypatch):
    """For every test that is not about engines; commands that the test runs use it too."""
    monkeypatch.setenv("DOCKER_HOST", quickest.engine.url)
    return quickest


@pytest.fixture
def spares(monkeypatch):
    """Runs start containers ahead, as a person's do. Other tests save those that go unused."""
    monkeypatch.delenv("COLDFRAME_SPARE_CONTAINERS")


@pytest.fixture
def behaviour(monkeypatch):
    """Verdicts compare behaviour, as a person's do. Name it before the fixture `home`."""
    monkeypatch.setenv("COLDFRAME_BEHAVIOUR_CALLS", "1000")


@pytest.fixture
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture
def server():
    with closing(ModelServer()) as started:
        yield started


@pytest.fixture
def model(server, monkeypatch):
    """A scripted server that is the configured one."""
    monkeypatch.setenv("COLDFRAME_BASE_URL", server.url)
    return server


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project")


@pytest.fixture
def home(sandbox):
    with closing(Home(load_settings())) as opened:
        yield opened


@pytest.fixture(scope="session")
def shelf(tmp_path_factory, worker_id):
    """A folder that all the processes of this run share."""
    own = tmp_path_factory.getbasetemp()
    (folder := (own if worker_id == "master" else own.parent) / "shelf").mkdir(exist_ok=True)
    return folder


@pytest.fixture
def propose(home, project, shelf):
    """A candidate with new content for shout.py, and other files by path, and its real verdict."""
    return lambda code, others={}: scored(home, project, {"shout.py": code, **others}, shelf)


@pytest.fixture
def goals():
    """The Python entry point. Name it after the fixtures that set the environment."""
    settings_with_tables()
    with Goals() as opened:
        yield opened


@pytest.fixture
def rows():
    with closing(Rows()) as opened:
        yield opened


@pytest.fixture(scope="session")
def forks():
    with closing(Forks()) as started:
        yield started


@pytest.fixture
def cli(forks):
    with closing(Cli(forks=forks)) as started:
        yield started


@pytest.fixture
def cold_cli():
    """Through the installed entry point: each command has its own imports and hash seed."""
    with closing(Cli()) as started:
        yield started


@pytest.fixture
def dashboard(cli, sandbox):
    running = Dashboard(cli)
    with closing(running.client):
        yield running


@pytest.fixture(scope="module")  # a thread can hold one Playwright at a time
def browser():
    with sync_playwright() as playwright:
        program = headless_shell() or find_browser(playwright)
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, dashboard):
    with signed_in(browser, dashboard) as tab:
        yield tab


@pytest.fixture
def review(tmp_path):
    with closing(Review(tmp_path)) as made:
        yield made


@pytest.fixture
def sales(tmp_path, rows):
    (path := tmp_path / "sales.csv").write_text("day,revenue\n1,100\n")
    options = [f"path={path}", "column=revenue", "every=1d"]
    datasources.add(rows.home, "revenue", "file", options, Silent())
    return path


@pytest.fixture
def next_day(rows, sales):
    """Ages what was observed, and with a value adds the day's row."""

    def wait(value=None):
        with rows.home.transaction() as session:
            for observation in session.exec(select(Observation)):
                observation.created -= DAY
        if value is not None:
            append(sales, f"n,{value}\n")

    return wait


@pytest.fixture
def own_cache(_own_environment, monkeypatch, tmp_path):
    """For a test that cleans up: the shared cache names images that other tests use."""
    monkeypatch.setenv("COLDFRAME_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """Puts a package into the only place where pip may look."""
    (folder := tmp_path / "wheels").mkdir()
    monkeypatch.setenv("PIP_FIND_LINKS", f"{folder} {os.environ['PIP_FIND_LINKS']}")
    return partial(write_wheel, folder)
