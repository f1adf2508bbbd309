"""Call one function on each input, inside a container that holds no expected value.

Reads {"entry", "timeout", "inputs"} from stdin and prints one JSON line an input, in order:
["returned", value], ["raised", [type names], message] or ["failed", words].
If the code does not load, the only line is ["unloadable", words].

The function runs in a worker, which is replaced when it hangs or dies. Standard library only.
"""

import contextlib
import functools
import importlib
import json
import os
import select
import signal
import sys
import time

LONGEST_RESULT = 1 << 20
LOAD_SECONDS = 20
READY = b'["ready"]'


def line(*parts: object) -> bytes:
    return json.dumps(parts).encode()


def describe(error: BaseException) -> str:
    try:
        return str(error)[:500]
    except Exception:
        return ""


def call(function: "object", args: "list[object]") -> bytes:
    try:
        value = function(*args)  # type: ignore[operator]
    except BaseException as error:
        return line("raised", [kind.__name__ for kind in type(error).__mro__], describe(error))
    try:
        result = line("returned", value)
    except Exception:
        return line("failed", f"returned a {type(value).__name__} that JSON cannot hold")
    return result if len(result) <= LONGEST_RESULT else line("failed", "returned more than 1 MB")


def work(entry: str, inputs: "list[list[object]]", pipe: int) -> None:
    os.setpgid(0, 0)
    silence = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(silence, stream)
    worker = os.getpid()
    with open(pipe, "wb") as results:

        def report(result: bytes) -> None:
            if os.getpid() != worker:  # the function forked
                os._exit(0)
            results.write(result + b"\n")
            results.flush()

        os.chdir("/work")
        sys.path[:0] = ["/work", "/work/src"]
        module, _, name = entry.partition(":")
        top = module.partition(".")[0]
        if any(os.path.exists(f"{d}/{top}{end}") for d in sys.path[:2] for end in ("", ".py")):
            sys.modules.pop(top, None)  # the target's own signal.py, not the one that we imported
        try:
            function = functools.reduce(getattr, name.split("."), importlib.import_module(module))
            if not callable(function):
                raise TypeError(f"{name} is not a function")
        except BaseException as error:
            report(line("unloadable", f"{type(error).__name__}: {describe(error)}"))
            return
        report(READY)
        for args in inputs:
            report(call(function, args))


class Worker:
    def __init__(self, entry: str, inputs: "list[list[object]]") -> None:
        self.pipe, theirs = os.pipe()
        self.buffer = bytearray()
        self.alive = True
        sys.stdout.flush()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                work(entry, inputs, theirs)
            finally:
                os._exit(0)
        os.close(theirs)

    def next_line(self, seconds: float, failure: str) -> bytes:
        deadline = time.monotonic() + seconds
        while (end := self.buffer.find(b"\n")) < 0:
            if not select.select([self.pipe], [], [], max(0, deadline - time.monotonic()))[0]:
                self.kill()
                return line(failure, f"did not finish within {seconds:g} s")
            data = os.read(self.pipe, 65536)
            if not data or len(self.buffer) > LONGEST_RESULT:
                return line(failure, f"crashed the interpreter (exit code {self.kill()})")
            self.buffer += data
        result = bytes(self.buffer[:end])
        del self.buffer[: end + 1]
        return result

    def kill(self) -> int:
        self.alive = False
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(ProcessLookupError):
                kill(self.pid, signal.SIGKILL)
        os.close(self.pipe)
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def main() -> None:
    order = json.load(sys.stdin)
    inputs, done = order["inputs"], 0
    while done < len(inputs):
        worker = Worker(order["entry"], inputs[done:])
        if (greeting := worker.next_line(LOAD_SECONDS, "unloadable")) != READY:
            sys.stdout.buffer.write(greeting + b"\n")
            return
        while worker.alive and done < len(inputs):
            sys.stdout.buffer.write(worker.next_line(order["timeout"], "failed") + b"\n")
            done += 1


if __name__ == "__main__":
    main()
