"""One run of one tool on one target."""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

from sandbox.tether import inherited
from supervisor.cycles.attempt import AttemptInput, attempt, measure
from supervisor.models.choice import Choice
from supervisor.models.pool import ModelPool
from supervisor.progress import Silent
from supervisor.targets.evaluator import open_evaluator
from supervisor.targets.registry import source_of
from supervisor.targets.state import read_state
from tests.benchmarks import PEERS
from tests.benchmarks.search.meter import Account
from zencode.session import AgentSetup, Budget

_NO_TRANSCRIPT = SimpleNamespace(record=lambda *_, **__: None)


def call(argv, folder, **env):
    done = subprocess.run(argv, cwd=folder, env=inherited("PYTHONPATH") | env, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{argv[:4]} failed:\n{done.stderr.decode()[-2000:]}")
    return done.stdout


def by_coldframe(folder, account, model, **env):
    """The real command. Its verdict has the one hidden score."""
    flags = ["--tokens", account.budget, "--attempts", account.suite.most_attempts]
    flags += ["--seed", account.seed, "--model", model.name, "--json"]
    said = call(
        [sys.executable, "-m", "supervisor", "cycle", "target", *map(str, flags)],
        folder,
        COLDFRAME_HOME=str(folder / "home"),
        COLDFRAME_BASE_URL=model.address,
        COLDFRAME_IMAGE=account.evaluator.sandbox.image,
        COLDFRAME_KEEP_AWAKE="false",
        DOCKER_HOST=account.evaluator.sandbox.engine.url,
        **env,
    )
    candidate = json.loads(said)["candidate"]
    return candidate and candidate["score"]["hidden"]["passed"]


def by_our_prompt(home, account, model, models):
    """Coldframe's first attempt, again and again: from the source, and knowing of no other."""
    evaluator, style = account.evaluator, "rewrite" if model.is_tiny else "tools"
    task, agent, base = evaluator.target.task, source_of(home, "zencode"), evaluator.base
    best = measure(base, evaluator)
    for number in range(1, account.suite.most_attempts + 1):
        if account.tokens >= account.budget or not best.batch.failures:
            break
        budget = Budget(tokens=account.budget - account.tokens)
        setup = AgentSetup(agent, evaluator.sandbox, models.open(model), budget)
        given = AttemptInput(task, base, setup, style, account.seed * 1000 + number)
        work = attempt(given, evaluator, _NO_TRANSCRIPT).work
        best = max(best, work, key=lambda one: (not one.flaw, one.batch.score))
    return best.snapshot


def by_peer(tool, folder, account, model, problem):
    order = {"task": problem.task, "start": problem.start, "seed": account.seed}
    order |= {"model": model.name, "is_tiny": model.is_tiny}
    order["attempts"] = account.suite.most_attempts
    call(
        [PEERS, Path(__file__).with_name("peers.py"), tool, json.dumps(order)],
        folder,
        METER=model.address.removesuffix("/v1"),
        FAILURES_SHOWN=str(account.suite.failures_shown),
    )
    pick = account.snapshot((folder / "pick.py").read_text())
    has_more = account.tokens < account.budget and account.replies < order["attempts"]
    if has_more and account.evaluator.observe(pick).failures:
        account.faults.append(RuntimeError(f"{tool} ended early, as it does after Ctrl-C."))
    return pick


def run_once(home, meter, suite, key, problem):
    with ExitStack() as stack:
        folder, tool = Path(stack.enter_context(tempfile.TemporaryDirectory())), key["tool"]
        state = read_state(home, problem.write(folder / "target"))
        models = stack.enter_context(ModelPool(home.settings, Silent()))
        evaluator = stack.enter_context(open_evaluator(home.settings, state, Silent(), models))
        account = Account(evaluator.visible, key["budget"], key["seed"], suite)
        before, url = evaluator.base_score.hidden, meter.open(folder.name, account)
        model = Choice(origin="found", name=key["model"], address=f"{url}/v1")
        if tool == "coldframe":
            after = by_coldframe(folder, account, model)
        elif tool == "no-account":
            after = by_coldframe(folder, account, model, COLDFRAME_RECALLED_ATTEMPTS="0")
        elif tool == "our-prompt":
            after = evaluator.score(by_our_prompt(home, account, model, models)).hidden.passed
        else:
            after = evaluator.score(by_peer(tool, folder, account, model, problem)).hidden.passed
        if account.faults:
            raise account.faults[0]
    counts = {"before": before.passed, "after": before.passed if after is None else after}
    spent = {"tokens": account.tokens, "replies": account.replies}
    return key | counts | {"hidden": before.total} | spent
