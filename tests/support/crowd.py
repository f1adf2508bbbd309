"""A home as years of cycles would leave it, grown from one real candidate."""

import random
import time

from sqlalchemy import insert

from supervisor.goals.define import create, datasources, lifecycle
from supervisor.goals.define.spec import GoalSpec, parse_dim
from supervisor.progress import Silent
from supervisor.store.evidence import newest_scoring
from supervisor.store.tables.core import Attempt, Candidate, CycleRow, Decision, Event, Scoring
from supervisor.targets.registry import find_target

_ACTIONS = {"rejected": ["reject"], "applied": ["apply"], "undone": ["apply", "undo"]}
_STATES = ["waiting"] * 12 + ["rejected"] * 4 + ["applied"] * 3 + ["undone"]
_ATTEMPTS = 3
_TRANSCRIPT = ("message", "reply", "write")


def crowd(home, real, numbers):
    """Add a candidate for each number, with the archive and evidence of `real`.

    Each has a cycle of three attempts with transcripts, a scoring, and its decisions: 60% wait,
    20% are rejected, 15% applied and 5% undone. Nine in ten are on the target of `real`. For
    every fifty there is also a paused cycle. Candidate 7 is `c7`, of cycle `r7`.
    """
    scoring, now, chance = newest_scoring(home, real.id), time.time(), random.Random(0)
    other = find_target(home, "median").name
    columns = scoring.model_dump(include={"base", "config", "cases"})
    model = {"origin": "configured", "name": "scripted", "address": "http://127.0.0.1:1/v1"}
    run = CycleRow(**columns, model=model, seed=1, base_passed=4, visible_cases=12).model_dump()
    work = {"parent": scoring.base, "snapshot": scoring.evidence["snapshot"], "style": "tools"}
    attempt = Attempt(**work, passed=12, flaw=None, tokens=900, seconds=4).model_dump()
    candidate, scored = real.model_dump(), scoring.model_dump()
    rows = {table: [] for table in (CycleRow, Attempt, Event, Candidate, Scoring, Decision)}
    for n in numbers:
        state, made = _STATES[n % len(_STATES)], {"created": now - 60 * (numbers.stop - n)}
        own = made | {"target": other if chance.random() < 0.1 and n >= 20 else real.target}
        rows[CycleRow].append(run | own | {"id": f"r{n}", "status": "finished"})
        if n % 50 == 0:
            rows[CycleRow].append(run | own | {"id": f"p{n}", "status": "paused"})
        for number in range(1, _ATTEMPTS + 1):
            rows[Attempt].append(attempt | {"run": f"r{n}", "number": number})
            line = made | {"run": f"r{n}", "attempt": number, "text": "Words. " * 20, "details": {}}
            rows[Event] += [line | {"kind": kind} for kind in _TRANSCRIPT]
        links = {"id": f"c{n}", "run": f"r{n}", "attempt": _ATTEMPTS, "state": state}
        rows[Candidate].append(candidate | own | links | {"announced": True})
        hidden = {"hidden_set": scoring.hidden_set if own["target"] == real.target else other}
        rows[Scoring].append(scored | made | hidden | {"id": 1000 + n, "candidate": f"c{n}"})
        decision = made | {"candidate": f"c{n}", "scoring": 1000 + n, "reason": ""}
        rows[Decision] += [decision | {"action": action} for action in _ACTIONS.get(state, ())]
    with home.database.begin() as connection:
        for table, values in rows.items():
            connection.execute(insert(table), values)


def add_goals(home, folder, count):
    """Accepted and observed, each on a number in a file."""
    (folder / "sales.csv").write_text("day,revenue\n1,100\n")
    options = [f"path={folder / 'sales.csv'}", "column=revenue", "every=1d"]
    datasources.add(home, "revenue", "file", options, Silent())
    goals = []
    for n in range(count):
        spec = GoalSpec(
            text=f"Sell more, step {n}", dimensions=[parse_dim(f"revenue:min:{200 + n}")]
        )
        goals.append(goal := create.add_goal(home, spec, folder, Silent()))
        lifecycle.accept(home, goal)
        create.measure_baselines(home, goal, Silent())
    return goals


def pages_of(target, goal):
    """By name. Candidates 0 and 16 are the oldest that wait and that are applied."""
    return {
        "overview": "/",
        "candidates": "/candidates",
        "candidates, filtered": f"/candidates?target={target}&state=applied",
        "finished cycles": "/cycles?status=finished",
        "target": f"/targets/{target}",
        "waiting candidate": "/candidates/c0",
        "applied candidate": "/candidates/c16",
        "cycle": "/cycles/r0",
        "transcript": "/cycles/r0/attempts/1",
        "inbox": "/inbox",
        "inbox count": "/inbox/count",
        "goals": "/goals",
        "goal": f"/goals/{goal.id}",
        "report": "/reports/daily",
    }
