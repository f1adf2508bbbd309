"""The one loopback proxy that every tool talks to, for replies and for scores."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from quarantine.snapshot import File

TEMPERATURE = 0.7  # the default of Coldframe and of OpenEvolve


@dataclass
class Account:
    """One run of one tool. A request is served, whole, as long as any budget is left."""

    evaluator: object
    budget: int
    seed: int
    suite: object
    tokens: int = 0
    replies: int = 0
    faults: list = field(default_factory=list)  # of the model's server or the engine

    def snapshot(self, code):
        return self.evaluator.base.changed({"solution.py": File(code.encode(errors="replace"))})

    def score(self, code):
        """The visible cases, run in Coldframe's sandbox and put in the words that it uses."""
        batch, scorer = self.evaluator.observe(self.snapshot(code)), self.evaluator.scorer
        return [
            {
                "passed": one.passed,
                "words": f"{scorer.question(one.case)} should {scorer.answer(one.case)}, "
                f"{'and' if one.passed else 'but'} {batch.broken or one.outcome}",
            }
            for one in batch.observations
        ]


class Meter(ThreadingHTTPServer):
    """Sampling is set here, so the tools differ in their prompts and their search alone."""

    def __init__(self, endpoint, model):
        super().__init__(("127.0.0.1", 0), Handler)
        self.client, self.model, self.is_local = endpoint.connect(3600), model, endpoint.is_local
        self.accounts = {}

    def open(self, name, account):
        self.accounts[name] = account
        return f"http://127.0.0.1:{self.server_port}/{name}"

    def complete(self, account, request):
        if account.tokens >= account.budget:
            return 402, {"error": {"message": "The budget is spent."}}
        account.replies += 1
        body = {key: request[key] for key in ("tools", "stop") if request.get(key)}
        if self.is_local:  # or `transformers serve` ignores the temperature
            body["generation_config"] = json.dumps({"do_sample": True})
        completion = self.client.chat.completions.create(
            model=self.model,
            messages=request["messages"],
            temperature=TEMPERATURE,
            max_tokens=account.suite.longest_reply,
            seed=account.seed * 100_000 + account.replies,
            extra_body=body,
        )
        account.tokens += completion.usage.prompt_tokens + completion.usage.completion_tokens
        return 200, completion.model_dump()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, {"data": []})

    def do_POST(self):
        account = self.server.accounts[self.path.split("/")[1]]
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            if self.path.endswith("/score"):
                self.answer(200, account.score(request["code"]))
            else:
                self.answer(*self.server.complete(account, request))
        except Exception as fault:  # a peer would take it for a bad candidate
            account.faults.append(fault)
            self.answer(400, {"error": {"message": str(fault)}})

    def answer(self, status, value):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


@contextmanager
def metering(endpoint, model):
    with Meter(endpoint, model) as meter, meter.client:
        threading.Thread(target=meter.serve_forever, daemon=True).start()
        try:
            yield meter
        finally:
            meter.shutdown()
