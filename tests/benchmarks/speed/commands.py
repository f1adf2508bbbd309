"""One agent command in a fresh one-shot container, beside llm-sandbox's exec in a reused one.

Both sides run the same `bash -c` on the same engine and image, over a project of 20 small files.
Ours is `Workspace.run` with spares on, so it includes sending the files in and reading the changes
back; llm-sandbox's container has the files already, and reads nothing back. The sides take turns
in blocks. At one command a second the figure is the median wait for a command, and the spare's
start and removal fall between commands. Back to back it is the mean of 15, of which only the first
three find a spare.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median

from quarantine.snapshot import File, Snapshot
from tests.benchmarks.speed.figure import Figure
from tests.benchmarks.speed.warm import warm_sandbox
from zencode.workspace import Workspace

FILES = {f"lib/part{n}.py": f"def part{n}(x):\n    return x + {n}\n" * 30 for n in range(20)}
COMMAND, OUTPUT = "grep -c return lib/part7.py", "30\n"
ROUNDS, BLOCK, BACK_TO_BACK = 2, 6, 15


def measure(python=Path(sys.prefix, "peers/bin/python")) -> list[Figure]:
    project = Snapshot({path: File(text.encode()) for path, text in FILES.items()})
    workspace = Workspace(project, ["lib/**"], [])
    with warm_sandbox() as sandbox:
        order = [sandbox.engine.url, sandbox.image, json.dumps(FILES), COMMAND]
        argv = [python, "-I", Path(__file__).with_name("llm_sandbox_side.py"), *order]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(argv, **pipes) as peer:

            def ours():
                began = time.perf_counter()
                output = workspace.run(COMMAND, sandbox, 60)
                taken = time.perf_counter() - began
                assert output == f"{OUTPUT}\n[exit code 0]", output
                return taken

            def theirs():
                print(file=peer.stdin, flush=True)
                taken, output = json.loads(peer.stdout.readline())
                assert output == OUTPUT, output
                return taken

            theirs(), ours()
            paced = {ours: [], theirs: []}
            for side in (theirs, ours) * ROUNDS:
                time.sleep(1)
                paced[side] += _each_second(side)
            rushed = {ours: [ours() for _ in range(BACK_TO_BACK)]}
            time.sleep(3)  # for the spares to be made again
            rushed[theirs] = [theirs() for _ in range(BACK_TO_BACK)]

    def figure(pace, times, middle, aim):
        own, other = (1000 * middle(times[side]) for side in (ours, theirs))
        return Figure(f"an agent command, {pace}", own, "ms", "llm-sandbox's exec", other, aim=aim)

    return [figure("one a second", paced, median, 0.2), figure("back to back", rushed, mean, None)]


def _each_second(side):
    for _ in range(BLOCK):
        yield (taken := side())
        time.sleep(max(0, 1 - taken))
