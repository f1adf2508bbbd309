"""The other tools. This runs in their environment, and asks the meter for replies and scores.

`peers.py TOOL ORDER` writes the tool's own pick to `pick.py`. Nothing that a model wrote runs
here. Each peer has its default settings but for those named, and is shown the task and failing
cases through the channel that it has for them.
"""

import json
import os
import random
import re
import sys
from functools import cache
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen


def post(path, **fields):
    with urlopen(os.environ["METER"] + path, json.dumps(fields).encode()) as answer:
        return json.load(answer)


def ask(prompt):
    """None once the budget is spent."""
    messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    try:
        return post("/v1/chat/completions", messages=messages)["choices"][0]["message"]["content"]
    except HTTPError:
        return None


@cache
def results(code):
    return post("/score", code=code)


def share(code):
    return sum(one["passed"] for one in results(code)) / len(results(code))


def failures(code, chance):
    failing = [one["words"] for one in results(code) if not one["passed"]]
    shown = min(int(os.environ["FAILURES_SHOWN"]), len(failing))
    return "\n".join(f"- {words}" for words in chance.sample(failing, shown))


def to_repair(task, start, chance):
    return (
        f"{task}\n\n```python\n{start}```\n\nFailing cases:\n{failures(start, chance)}\n\n"
        "Reply with the corrected function in one code fence."
    )


def best_of_n(task, start, seed, **_):
    chance, best = random.Random(seed), start
    while share(best) < 1:
        reply = ask(to_repair(task, start, chance))
        if reply is None:
            break
        best = max([best, *re.findall(r"(?s)```[a-z]*\n(.*?)```", reply)[:1]], key=share)
    return best


def evaluate(path):
    """OpenEvolve loads this file as its evaluator."""
    from openevolve.evaluation_result import EvaluationResult

    code = Path(path).read_text()
    shown = failures(code, random.Random(code))
    return EvaluationResult({"combined_score": share(code)}, {"failing cases": shown})


def openevolve(task, start, seed, model, attempts, is_tiny):
    from openevolve.api import run_evolution
    from openevolve.config import Config, LLMConfig, LLMModelConfig

    url = os.environ["METER"] + "/v1"
    models = [LLMModelConfig(name=model)]
    config = Config(
        llm=LLMConfig(api_base=url, api_key="none", models=models, retries=0, timeout=3600),
        diff_based_evolution=not is_tiny,
        language="python",
        random_seed=seed,
    )
    config.prompt.system_message = f"You are an expert Python programmer. The task: {task}"
    config.evaluator.timeout = 3600
    if not is_tiny:  # on its five islands, eight attempts would hardly ever build on each other
        config.database.num_islands = 1
    Path("start.py").write_text(start)
    return run_evolution("start.py", __file__, config, attempts, "out", target_score=1).best_code


def gepa(task, start, seed, attempts, **_):
    from gepa.optimize_anything import EngineConfig, GEPAConfig, ReflectionConfig, optimize_anything
    from gepa.utils import ScoreThresholdStopper

    replies = []

    def reflect(prompt):
        replies.append(ask(prompt))
        return replies[-1] or ""

    def judge(candidate, example):
        result = results(candidate)[example]
        return float(result["passed"]), {"Feedback": result["words"]}

    config = GEPAConfig(
        engine=EngineConfig(seed=seed, max_candidate_proposals=10 * attempts, parallel=False),
        reflection=ReflectionConfig(
            reflection_lm=reflect, skip_perfect_score=True, perfect_score=1
        ),
        stop_callbacks=[ScoreThresholdStopper(1), lambda state: None in replies],
    )
    cases = list(range(len(results(start))))
    objective = f"Correct this Python function. {task}"
    return optimize_anything(
        start, evaluator=judge, dataset=cases, objective=objective, config=config
    ).best_candidate


if __name__ == "__main__":
    tool = {"best-of-n": best_of_n, "openevolve": openevolve, "gepa": gepa}[sys.argv[1]]
    Path("pick.py").write_text(tool(**json.loads(sys.argv[2])))
