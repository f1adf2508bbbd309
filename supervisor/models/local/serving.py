"""Serve a model for as long as it is needed: GGUF by llama.cpp, safetensors by transformers."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sandbox.tether import Tethered, inherited
from supervisor.errors import ModelError
from supervisor.models.choice import STARTER
from supervisor.models.endpoint import Endpoint
from supervisor.models.local import runtimes
from supervisor.models.local.weights import download, local_weights
from supervisor.models.waiting import pause
from supervisor.progress import Progress

_LOAD_SECONDS = 600
_CONTEXT = 16_384
# The starter model rambles on after its code, and a long answer from it is never a good one.
# `transformers serve` leaves the stop text in the reply, so the fence is still closed.
_STARTER_PRESET = {"stop": ["```\n\n"], "max_tokens": 200}


def prepare(name: str, cache: Path, progress: Progress) -> tuple[Path, Path]:
    """The program and the weights for `name`, installed and downloaded if they are missing."""
    weights = local_weights(name, cache) or download(name, cache, progress)
    runtime = runtimes.llama_server if weights.suffix == ".gguf" else runtimes.transformers
    return runtime(cache, progress), weights


@contextmanager
def serving(name: str, cache: Path, progress: Progress) -> Iterator[tuple[Endpoint, str]]:
    """Yields the server and its name for the model. It stops when we do, however we do."""
    program, weights = prepare(name, cache, progress)
    if weights.suffix == ".gguf":
        options = ["--model", str(weights), "--jinja", "--parallel", "1"]
        options += ["--ctx-size", str(_CONTEXT)]
    else:  # half precision is many times slower on a CPU
        options = ["serve", str(weights), "--dtype", "auto" if runtimes.has_gpu() else "float32"]
    port = _free_port()
    progress.doing("Loading the model")
    server = Tethered(
        [str(program), *options, "--host", "127.0.0.1", "--port", str(port)],
        env=inherited("LD_LIBRARY_PATH", prefixes=("CUDA_", "OMP_")) | {"HF_HUB_OFFLINE": "1"},
        log=cache / "logs" / f"model-server-{os.getpid()}-{port}.log",
    )
    try:
        preset = _STARTER_PRESET if name == STARTER else {}
        endpoint = Endpoint(f"http://127.0.0.1:{port}/v1", preset=preset)
        _wait_until_ready(server, endpoint, progress)
        yield endpoint, str(weights)
    finally:
        died = server.exit_code is not None
        server.close()
        if not died:
            server.log.unlink(missing_ok=True)


def _wait_until_ready(server: Tethered, endpoint: Endpoint, progress: Progress) -> None:
    deadline = time.monotonic() + _LOAD_SECONDS
    while server.exit_code is None and time.monotonic() < deadline:
        with suppress(ModelError):
            if endpoint.offered() is not None:  # llama-server answers 503 while it loads
                return
        pause(0.25, progress.should_stop)
    raise ModelError(
        f"The model server did not start: {server.last_words()}",
        f"See {server.log}. If memory ran out, choose a smaller model.",
    )


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
