"""The projects that `init` may be developed against. The list is fixed."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Project:
    """`origin` has the `package`: as an sdist, an npm tarball or Debian's upstream tarball.

    `digest` is that archive's SHA-256. `install` and `test` are shell commands, taken from the
    project's file `documented_in`. `test` takes the options of its `runner` at its end.
    """

    name: str
    version: str
    language: Literal["python", "node", "go", "rust"]
    shows: str
    origin: Literal["pypi", "npm", "debian"]
    package: str
    digest: str
    install: tuple[str, ...]
    test: str
    runner: Literal["pytest", "unittest", "node", "vitest", "jest", "go", "cargo"]
    documented_in: str


OPENED = (
    Project(
        name="flask",
        version="3.1.2",
        language="python",
        shows="uv.lock, dependency groups",
        origin="pypi",
        package="flask",
        digest="bf656c15c80190ed628ad08cdfd3aaa35beb087855e2f494910aa3774cc4fd87",
        install=("uv sync --frozen --no-default-groups --group tests",),
        test="pytest -v --tb=short",
        runner="pytest",
        documented_in="pyproject.toml (tool.tox)",
    ),
    Project(
        name="markupsafe",
        version="3.0.3",
        language="python",
        shows="C extension, uv.lock",
        origin="pypi",
        package="markupsafe",
        digest="722695808f4b6457b320fdc131280796bdceb04ab50fe1795cd540799ebe1698",
        install=("uv sync --frozen --no-default-groups --group tests",),
        test="pytest -v --tb=short",
        runner="pytest",
        documented_in="pyproject.toml (tool.tox)",
    ),
    Project(
        name="cleo",
        version="2.2.1",
        language="python",
        shows="Poetry, poetry.lock",
        origin="debian",
        package="python-cleo",
        digest="ee0a700bc9547fff1c31fc61fc5155412147b198e183498c3d926d8b1eb7ebb2",
        install=("poetry install",),
        test="poetry run pytest",
        runner="pytest",
        documented_in="CONTRIBUTING.md",
    ),
    Project(
        name="django-filter",
        version="25.1",
        language="python",
        shows="Django, runtests.py",
        origin="debian",
        package="django-filter",
        digest="d36849955447fddbe890119b427863148c5870f88c54cea77b88c5b9611b2c32",
        install=("pip install -r requirements/test.txt",),
        test="python runtests.py",
        runner="unittest",
        documented_in="docs/dev/tests.txt",
    ),
    Project(
        name="django-cors-headers",
        version="4.7.0",
        language="python",
        shows="Django, pytest-django",
        origin="debian",
        package="django-cors-headers",
        digest="e090cd1b95c41e0414b1f95ef7b76c62153cf362188b1a9381f0d326f6b217e2",
        install=("pip install -r tests/requirements/py311-django51.txt", "pip install ."),
        test="python -m coverage run -m pytest tests",
        runner="pytest",
        documented_in="tox.ini",
    ),
    Project(
        name="flit",
        version="3.12.0",
        language="python",
        shows="two packages in one tree",
        origin="debian",
        package="flit",
        digest="1c80f34dd96992e7758b40423d2809f48f640ca285d0b7821825e50745ec3740",
        install=("pip install requests testpath responses docutils tomli-w pytest pytest-cov",),
        test="PYTHONPATH=flit_core python -m pytest --cov=flit --cov=flit_core/flit_core",
        runner="pytest",
        documented_in="tox.ini",
    ),
    Project(
        name="markdown",
        version="3.8.2",
        language="python",
        shows="unittest",
        origin="pypi",
        package="markdown",
        digest="247b9a70dd12e27f67431ce62523e675b866d254f900c4fe75ce3dda62237c45",
        install=("pip install -e '.[testing]'",),
        test="python -m unittest discover tests",
        runner="unittest",
        documented_in="docs/contributing.md",
    ),
    Project(
        name="pluggy",
        version="1.6.0",
        language="python",
        shows="setuptools-scm",
        origin="pypi",
        package="pluggy",
        digest="7dcc130b76258d33b90f61b658791dede3486c3e6bfb003ee5c9bfb396dd22f3",
        install=("pip install '.[testing]'",),
        test="pytest",
        runner="pytest",
        documented_in="tox.ini",
    ),
    Project(
        name="structlog",
        version="25.4.0",
        language="python",
        shows="dependency groups, hatch-vcs",
        origin="pypi",
        package="structlog",
        digest="186cd1b0a8ae762e29417095664adf1d6a31702160a46dacb7796ea82f7409e4",
        install=("pip install -e . --group dev",),
        test="python -Im pytest",
        runner="pytest",
        documented_in=".github/CONTRIBUTING.md",
    ),
    Project(
        name="python-dotenv",
        version="1.1.1",
        language="python",
        shows="requirements file, setup.py",
        origin="pypi",
        package="python-dotenv",
        digest="a8a6399716257f45be6a007360200409fce5cda2661e3dec71d23dc15f6189ab",
        install=("pip install -r requirements.txt", "pip install -e ."),
        test="pytest",
        runner="pytest",
        documented_in="CONTRIBUTING.md",
    ),
    Project(
        name="marshmallow",
        version="4.0.0",
        language="python",
        shows="extras, flit",
        origin="pypi",
        package="marshmallow",
        digest="3b6e80aac299a7935cfb97ed01d1854fb90b5079430969af92118ea1b12a8d55",
        install=("pip install -e '.[dev]'",),
        test="pytest",
        runner="pytest",
        documented_in="CONTRIBUTING.rst",
    ),
    Project(
        name="fastify-plugin",
        version="5.0.1",
        language="node",
        shows="node --test",
        origin="npm",
        package="fastify-plugin",
        digest="0051e80c20ff997f25e1c33609c159e7dfed53f6b6178728d16cee5f01167afd",
        install=("npm install",),
        test="npm run test:unit --",
        runner="node",
        documented_in="package.json",
    ),
    Project(
        name="path-to-regexp",
        version="6.3.0",
        language="node",
        shows="Vitest, TypeScript",
        origin="debian",
        package="node-path-to-regexp",
        digest="d1577c50e72307a698b1a096efbd00a642d967c63777abc4ee53e497bcba0df2",
        install=("npm ci",),
        test="npm run specs -- --",
        runner="vitest",
        documented_in="package.json",
    ),
    Project(
        name="mux",
        version="1.8.1",
        language="go",
        shows="subtests, examples",
        origin="debian",
        package="golang-github-gorilla-mux",
        digest="c2a09e78d1886abb2d291b472eba3ac9185acb35234c1f5616669664ba893d6d",
        install=(),
        test="go test -race -cover -coverprofile=coverage -covermode=atomic -v ./...",
        runner="go",
        documented_in=".github/workflows/test.yml",
    ),
    Project(
        name="strsim",
        version="0.11.1",
        language="rust",
        shows="unit, integration and doc tests",
        origin="debian",
        package="rust-strsim",
        digest="7da8b5736845d9f2fcb837ea5d9e2628564b3b043a70948a3f0b778838c5fb4f",
        install=(),
        test="cargo test",
        runner="cargo",
        documented_in="Cargo.toml (Cargo's default)",
    ),
)
