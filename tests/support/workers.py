"""Real workers, each with a home and a scripted model server of its own."""

import re
from dataclasses import dataclass
from subprocess import Popen

from tests.support.model_server import ModelServer


@dataclass
class Worker:
    process: Popen
    model: ModelServer
    name: str = ""

    @classmethod
    def start(cls, cli, home, model, **env):
        own = {"COLDFRAME_HOME": str(home), "COLDFRAME_BASE_URL": model.url}
        return cls(cli.start("worker", **own | env), model)

    def ready(self):
        said = ""
        for line in self.process.stderr:
            if found := re.search(r"The worker (\S+) is ready", line):
                self.name = found[1]
                return self
            said += line
        raise AssertionError(said)
