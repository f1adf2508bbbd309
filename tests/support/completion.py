"""Pressing Tab in bash, and a home with things to complete."""

import shlex
from contextlib import closing

from supervisor.settings import load_settings
from supervisor.store.home import Home
from supervisor.store.tables.core import Candidate, Registration
from supervisor.store.tables.goals import DataSource, Goal


def fill(text="Sell more"):
    goal = {"text": text, "agent": "zencode", "dimensions": []}
    candidate = {"target": "shout", "sha256": "", "origin": "", "verdict": "improved"}
    with closing(Home(load_settings())) as home:
        home.save(
            Registration(name="shout", folder="/projects/shout"),
            Goal(id="a1", **goal),
            Goal(id="a2", archived=True, **goal),
            DataSource(name="revenue", options={}),
            *(Candidate(id=f"c{n:02}", created=n, **candidate) for n in range(60)),
        )


def press_tab(cli, line):
    place = str(len(shlex.split(f"{line}x")))
    asked = {"COMP_WORDS": f"coldframe {line}", "COMP_CWORD": place}
    out, err = cli.run(_COLDFRAME_COMPLETE="complete_bash", **asked)
    assert err == ""
    return out.split()
