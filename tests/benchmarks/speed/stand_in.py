"""A stand-in model that only takes time, and a clean place to run the real command beside it."""

import os
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from unittest.mock import patch

from sandbox.tether import inherited
from tests.support.cli import Cli
from tests.support.model_server import ModelServer, calls, fence
from tests.support.project import HALF, make_project

REPLY_SECONDS = 2


@contextmanager
def sleeping_model():
    """One request at a time. Its code is new each time and never right, so all of it is scored."""
    turn, serial = threading.Lock(), count()

    def reply(request):
        with turn:
            time.sleep(REPLY_SECONDS)
        code = f"{HALF}VERSION = {next(serial)}\n"
        if "tools" not in request:
            return fence(code)
        steps = [
            calls("write_file", path="shout.py", content=code),
            calls("run_bash", command="python3 -c 'import shout; print(shout.shout(\" a\"))'"),
            "Done.",
        ]
        return steps[sum(m["role"] == "assistant" for m in request["messages"]) % len(steps)]

    with closing(ModelServer()) as server:
        server.script = [reply]
        yield server


@contextmanager
def fresh_home(**settings):
    """Yields the command, a project and a scratch folder. No setting of the person's is used."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        own = {"COLDFRAME_HOME": str(folder / "home"), "COLDFRAME_MODEL_PORTS": "none"}
        kept = inherited("PYTHONPATH", "DOCKER_HOST", "COLDFRAME_IMAGE", prefixes=("XDG_",))
        stack.enter_context(patch.dict(os.environ, kept | own | settings, clear=True))
        yield stack.enter_context(closing(Cli())), make_project(folder / "project"), folder
