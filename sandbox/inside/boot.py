"""Process 1 of every container: unpack the files, run one command, report what happened.

Both directions carry frames: a kind byte, a four-byte length, the payload.

    from the host   f file    j job      i input    c end of input
    to the host     o stdout  e stderr   f changed file   d deleted file   x exit

Nothing is mounted from the host, so files travel this way too. Standard library only.
"""

import contextlib
import ctypes
import json
import os
import select
import signal
import stat
import struct
import sys

HEADER = struct.Struct(">cI")
PR_SET_DUMPABLE = 4
ENVIRONMENT = {
    "PATH": os.environ.get("PATH", "/usr/local/bin:/usr/bin:/bin"),
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONPATH": "/work/src:/work",  # as if the project were installed
}


def read_exactly(count: int) -> bytes:
    data = bytearray()
    while len(data) < count:
        chunk = os.read(0, min(count - len(data), 1 << 20))
        if not chunk:
            os._exit(0)  # the host is gone, and the end of process 1 ends everything here
        data += chunk
    return bytes(data)


def receive() -> "tuple[bytes, bytes]":
    kind, length = HEADER.unpack(read_exactly(HEADER.size))
    return kind, read_exactly(length)


def send(kind: bytes, payload: bytes) -> None:
    sys.stdout.buffer.write(HEADER.pack(kind, len(payload)) + payload)
    sys.stdout.buffer.flush()


def unpack(payload: bytes) -> bytes:
    name, _, data = payload[1:].partition(b"\0")
    os.makedirs(os.path.dirname(name) or b".", exist_ok=True)
    with open(name, "wb") as file:
        file.write(data)
    os.chmod(name, 0o755 if payload[:1] == b"x" else 0o644)
    return name


def offer_python() -> None:
    """Debian has only `python3`, and models and Makefiles say `python`."""
    if not any(os.path.exists(f"{folder}/python") for folder in ENVIRONMENT["PATH"].split(":")):
        with contextlib.suppress(OSError):
            os.mkdir("/tmp/.bin")
            os.symlink(sys.executable, "/tmp/.bin/python")
            ENVIRONMENT["PATH"] += ":/tmp/.bin"


def spawn(argv: "list[str]") -> "tuple[int, int, int, int]":
    (in_r, in_w), (out_r, out_w), (err_r, err_w) = os.pipe(), os.pipe(), os.pipe()
    pid = os.fork()
    if pid == 0:
        for target, source in enumerate((in_r, out_w, err_w)):
            os.dup2(source, target)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
        # When memory runs out, the kernel should take the command and leave the reporter.
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
            file.write("1000")
        try:
            os.execvpe(argv[0], argv, ENVIRONMENT)
        except OSError as error:
            os.write(2, f"{argv[0]}: {error.strerror}\n".encode())
        os._exit(127)
    for end in (in_r, out_w, err_w):
        os.close(end)
    os.set_blocking(in_w, False)
    return pid, in_w, out_r, err_r


def reap(command: int) -> "int | None":
    """Collect finished children, orphans included; the command's exit code if it ended."""
    code = None
    with contextlib.suppress(ChildProcessError):
        while (child := os.waitpid(-1, os.WNOHANG))[0]:
            if child[0] == command:
                code = os.waitstatus_to_exitcode(child[1])
    return 128 - code if code is not None and code < 0 else code


def run(argv: "list[str]", lifetime: float) -> int:
    """Relay the command's streams until it ends, then end whatever it started."""
    wake_r, wake_w = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake_w, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    # The host enforces the time limit. This alarm is for a host that died unnoticed.
    signal.signal(signal.SIGALRM, lambda *_: signal.getitimer(0)[0] or os._exit(0))
    signal.setitimer(signal.ITIMER_REAL, lifetime)
    pid, stdin, stdout, stderr = spawn(argv)
    streams = {stdout: b"o", stderr: b"e"}
    pending, closing, code = bytearray(), False, None
    while code is None or streams:
        writers = [stdin] if pending else []
        readable, writable, _ = select.select([0, wake_r, *streams], writers, [])
        if wake_r in readable:
            os.read(wake_r, 4096)
            ended = reap(pid)
            if code is None and ended is not None:
                code = ended
                with contextlib.suppress(ProcessLookupError):
                    os.kill(-1, signal.SIGKILL)
        if 0 in readable:
            kind, payload = receive()
            pending += payload
            closing |= kind == b"c"
        if writable:
            try:
                del pending[: os.write(stdin, pending[:65536])]
            except BrokenPipeError:
                pending.clear()
        if closing and not pending:
            os.close(stdin)
            closing = False
        for stream in set(streams) & set(readable):
            if data := os.read(stream, 65536):
                send(streams[stream], data)
            else:
                del streams[stream]
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    return code


def report_changes(given: "dict[bytes, bytes]", room: int) -> bool:
    """Send the regular files that differ from those given. False if they do not fit."""
    for folder, _, names in os.walk(b"."):
        for path in (os.path.join(folder, name)[2:] for name in names):
            try:
                info = os.lstat(path)
                if not stat.S_ISREG(info.st_mode):
                    continue
                if (room := room - info.st_size) < 0:
                    return False
                with open(path, "rb") as file:
                    flag = b"x" if info.st_mode & stat.S_IXUSR else b"-"
                    payload = flag + path + b"\0" + file.read()
            except OSError:
                continue
            if given.pop(path, None) != payload:
                send(b"f", payload)
    for path in given:
        send(b"d", path)
    return True


def main() -> None:
    # The command runs as the same user: keep it away from our pipes and memory.
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.chdir("/work")
    offer_python()
    given = {}
    kind, payload = receive()
    while kind == b"f":
        given[unpack(payload)] = payload
        kind, payload = receive()
    job = json.loads(payload)
    if not job["read_back"]:
        given.clear()
    code = run(job["argv"], job["lifetime"])
    fits = not job["read_back"] or report_changes(given, job["read_back"])
    send(b"x", json.dumps({"code": code, "fits": fits}).encode())
    while True:
        receive()  # Podman can drop the last output of a container that exits first


if __name__ == "__main__":
    main()
