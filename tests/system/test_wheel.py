"""The wheel, installed apart from the checkout."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from contextlib import closing

import pytest

from tests.support.cli import Cli
from tests.support.dashboard import Dashboard
from tests.support.paths import ROOT
from tests.support.project import git


@pytest.mark.slow
def test_the_wheel_runs_a_cycle_and_serves_the_dashboard(sandbox, spares, tmp_path, monkeypatch):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as packed:
        packages = {name.partition("/")[0] for name in packed.namelist() if "dist-info" not in name}
        assert len(packages) == 6
        assert set(git(ROOT, "ls-files", *packages).splitlines()) <= set(packed.namelist())

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create("apart")
    python = str(tmp_path / "apart/bin/python")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel], check=True
    )
    # The dependencies are borrowed. A folder named this way brings no .pth, so not the checkout.
    [site] = tmp_path.glob("apart/lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    found = subprocess.check_output(
        [python, "-c", "import supervisor; print(supervisor.__file__)"], text=True
    )
    assert found.startswith(str(site))

    with closing(Cli(tmp_path / "apart/bin/coldframe")) as cli:
        candidate = cli.json("cycle", "median", "--replay")["candidate"]
        assert candidate["verdict"] == "improved"
        assert cli.json("score", "calendar-spans")["visible"] == {"passed": 3, "total": 6}
        dashboard = Dashboard(cli)
        with closing(dashboard.client) as client:
            assert client.get("/static/style.css").status_code == 200
            assert dashboard.apply(candidate["id"]).status_code == 303
        assert cli.json("score", "median")["hidden"] == candidate["score"]["hidden"]
