"""The other side of `commands`, in the peers' environment: one timed exec for each input line."""

import json
import shlex
import sys
import time

import docker
from llm_sandbox.docker import SandboxDockerSession

if __name__ == "__main__":
    url, image, files, command = sys.argv[1:]
    client = docker.DockerClient(url, version="auto")
    client.images.get(image)  # fails, where llm-sandbox would pull
    settings = {
        "command": ["sleep", "600"],
        # So that a later sweep takes it, should the benchmark be killed.
        "labels": {"coldframe.run": "llm-sandbox", "coldframe.expires": f"{time.time() + 600:.0f}"},
        "network_mode": "none",
        "stop_signal": "SIGKILL",
        "ulimits": [
            docker.types.Ulimit(name=name, soft=4096, hard=4096) for name in ("nofile", "nproc")
        ],
    }
    with SandboxDockerSession(
        client, image, keep_template=True, runtime_configs=settings, skip_environment_setup=True
    ) as session:
        writes = [f"printf %s {shlex.quote(t)} >{path}" for path, t in json.loads(files).items()]
        script = "; ".join(["mkdir -p /w/lib", "cd /w", *writes])
        session.execute_command(shlex.join(["sh", "-ec", script]))
        for _ in sys.stdin:
            began = time.perf_counter()
            done = session.execute_command(shlex.join(["bash", "-c", command]), workdir="/w")
            print(json.dumps([time.perf_counter() - began, done.stdout]), flush=True)
