"""GEPA with its defaults. It runs beside the peers, and asks for all else in JSON lines."""

import json
import sys

import gepa
from gepa.adapters.default_adapter.default_adapter import DefaultAdapter
from gepa.core.adapter import EvaluationBatch


def ask(**request):
    print(json.dumps(request), file=sys.__stdout__, flush=True)
    return json.loads(sys.stdin.readline())


class Adapter(DefaultAdapter):
    """GEPA's own, but a reply is judged as Coldframe judges it."""

    def evaluate(self, batch, candidate, capture_traces=False):
        results = ask(score=candidate["prompt"], cases=[one["place"] for one in batch])
        outputs = [{"full_assistant_response": one["said"]} for one in results]
        traces = [
            output | {"data": data, "feedback": feedback(data, result)}
            for data, output, result in zip(batch, outputs, results, strict=True)
        ]
        scores = [float(one["passed"]) for one in results]
        return EvaluationBatch(outputs, scores, traces if capture_traces else None)


def feedback(data, result):
    word = "right" if result["passed"] else "wrong"
    return f"That is {word}. The whole reply should be exactly: {data['answer']}"


if __name__ == "__main__":
    sys.stdout, order = sys.stderr, json.loads(sys.argv[1])
    found = gepa.optimize(
        {"prompt": order["prompt"]},
        order["cases"],
        adapter=Adapter(model=lambda messages: ""),
        reflection_lm=lambda prompt: ask(reflect=prompt),
        max_metric_calls=order["calls"],
        cache_evaluation=True,
    )
    ask(pick=found.best_candidate["prompt"])
