"""Tab, as each shell asks for it."""

import os
import subprocess
from functools import partial
from pathlib import Path

import pytest

from tests.support.cli import COMMAND
from tests.support.completion import fill, press_tab

_PRESS_TAB = """
coldframe --install-completion >/dev/null && source ~/.bashrc
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_coldframe_completion coldframe && echo "${COMPREPLY[@]}"
"""


@pytest.fixture
def tab(cli):
    return partial(press_tab, cli)


def test_an_installed_completion_works_in_bash(tmp_path):
    fill()
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", _PRESS_TAB, "bash", "coldframe", "cycle", "sh"],
        env=os.environ | {"HOME": str(tmp_path), "PATH": path},
        capture_output=True,
        text=True,
    )
    assert (done.stdout, done.stderr) == ("shout\n", "")


def test_commands_flags_and_examples_need_no_home(tab, tmp_path):
    assert tab("goal a") == ["add", "accept", "archive"]
    assert tab("cycle median --for never --re") == ["--replay", "--record", "--require"]
    assert tab("cycle med") == ["median"]
    assert tab("goal show ") == []
    assert not (tmp_path / "home").exists()


def test_names_and_ids_come_from_the_home(tab):
    fill()
    assert {"shout", "median", "zencode"} <= set(tab("goal add 'Shout well' --target "))
    assert tab("run ") == ["a1"]
    assert tab("datasource remove ") == ["revenue"]
    assert tab("export ") == [f"c{n}" for n in range(59, 9, -1)]
    assert tab("export c00") == ["c00"]


@pytest.mark.parametrize("damaged", ["config.toml", "coldframe.sqlite"])
def test_a_damaged_home_offers_only_what_is_shipped(tab, tmp_path, damaged):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / damaged).write_text("not what it should be")
    assert tab("score med") == ["median"]
    assert os.listdir(tmp_path / "home") == [damaged]


@pytest.mark.parametrize(
    ("shell", "wanted"),
    [
        ("zsh", """_arguments '*: :(("a1":"Reach /b 90% date"))'\n"""),
        ("fish", "a1\tReach /b 90% date\n"),
    ],
)
def test_a_description_holds_nothing_that_a_shell_would_run(cli, shell, wanted):
    fill("Reach [/b] 90%\n\\$(date)")
    asked = {"_TYPER_COMPLETE_ARGS": "coldframe run ", "_TYPER_COMPLETE_FISH_ACTION": "get-args"}
    assert cli.run(_COLDFRAME_COMPLETE=f"complete_{shell}", **asked) == (wanted, "")
