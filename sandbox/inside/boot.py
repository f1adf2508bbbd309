"""Process 1 of every container: unpack the files, run one command, report what happened.

Both directions carry frames: a kind byte, a four-byte length, the payload.

    from the host   p ping    f file     j job      i input          c end of input
    to the host     p ready   o stdout   e stderr   f changed file   d deleted file   x exit

Nothing is mounted from the host, so files travel this way too. Standard library only, and little
of it: importing `json`, `signal` and `contextlib` would nearly double the time that it takes.
"""

# ruff: noqa: SIM105

import _signal as signal  # type: ignore[import-not-found]
import _thread
import ctypes
import errno
import marshal
import os
import resource
import select
import stat
import struct
import sys

HEADER = struct.Struct(">cI")
PR_SET_DUMPABLE = 4
LIBC = ctypes.CDLL(None)
ENVIRONMENT = {
    "PATH": os.environ.get("PATH", "/usr/local/bin:/usr/bin:/bin"),
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONPATH": "/work/src:/work",  # as if the project were installed
}
SEARCH_PATHS = ("PATH", "PYTHONPATH")
START = "/opt/coldframe/start.py"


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


def unpack(name: bytes, payload: bytes) -> None:
    flags, mode = os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o755 if payload[:1] == b"x" else 0o644
    try:
        file = os.open(name, flags, mode)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(name))
        file = os.open(name, flags, mode)
    left = memoryview(payload)[len(name) + 2 :]
    while left:
        left = left[os.write(file, left) :]
    os.close(file)


def offer_python() -> None:
    """Debian has only `python3`, and models and Makefiles say `python`."""
    if not any(os.path.exists(f"{folder}/python") for folder in ENVIRONMENT["PATH"].split(":")):
        try:
            os.mkdir("/tmp/.bin")
            os.symlink(sys.executable, "/tmp/.bin/python")
        except OSError:
            return
        ENVIRONMENT["PATH"] += ":/tmp/.bin"


def spawn() -> "tuple[int, int, int, int, int]":
    """Fork ahead of the job. The child waits for its command line on a pipe of its own."""
    (in_r, in_w), (out_r, out_w), (err_r, err_w), (argv_r, argv_w) = (os.pipe() for _ in range(4))
    pid = os.fork()
    if pid == 0:
        try:
            os.close(argv_w)
            for target, source in enumerate((in_r, out_w, err_w)):
                os.dup2(source, target)
            become_command(argv_r)
        finally:
            os._exit(127)
    for end in (in_r, out_w, err_w, argv_r):
        os.close(end)
    os.set_blocking(in_w, False)
    return pid, argv_w, in_w, out_r, err_r


def become_command(argv_pipe: int) -> None:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    LIBC.prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
    # When memory runs out, the kernel should take the command and leave the reporter.
    try:
        with open("/proc/self/oom_score_adj", "wb") as file:
            file.write(b"1000")
    except OSError:
        pass
    os.get_exec_path(ENVIRONMENT)  # its first call imports a module
    with open(argv_pipe, "rb") as pipe:
        job = marshal.loads(pipe.read())
    argv = job["argv"]
    for name, value in job["env"].items():
        ENVIRONMENT[name] = f"{value}:{ENVIRONMENT[name]}" if name in SEARCH_PATHS else value
    if os.path.exists(START):  # a command whose changes are read back may be what mends a build
        argv = [sys.executable, "-I", "-S", START, "may mend" if job["read_back"] else "", *argv]
    try:
        os.execvpe(argv[0], argv, ENVIRONMENT)
    except (OSError, ValueError) as error:
        os.write(2, f"{argv[0]}: {getattr(error, 'strerror', error)}\n".encode(errors="replace"))


def reap(command: int) -> "int | None":
    """Collect finished children, orphans included; the command's exit code if it ended."""
    code = None
    try:
        while (child := os.waitpid(-1, os.WNOHANG))[0]:
            if child[0] == command:
                code = os.waitstatus_to_exitcode(child[1])
    except ChildProcessError:
        pass
    return 128 - code if code is not None and code < 0 else code


def run(
    job: "dict[str, str]", pid: int, argv_pipe: int, stdin: int, stdout: int, stderr: int
) -> int:
    """Relay the command's streams until it ends, then end whatever it started."""
    wake_r, wake_w = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake_w, warn_on_full_buffer=False)
    with open(argv_pipe, "wb") as pipe:
        pipe.write(marshal.dumps(job))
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
                try:
                    os.kill(-1, signal.SIGKILL)
                except ProcessLookupError:
                    pass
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
    try:
        while True:
            os.wait()
    except ChildProcessError:
        return code


def report_changes(given: "dict[bytes, bytes]", room: int) -> bool:
    """Send the regular files that differ from those given. False if they do not fit."""
    for folder, _, names in os.walk(b"."):
        for path in ((folder + b"/" + name)[2:] for name in names):
            try:
                info = os.lstat(path)
                if not stat.S_ISREG(info.st_mode):
                    continue
                if (room := room - info.st_size) < 0:
                    return False
                with open(path, "rb", buffering=0) as file:
                    flag = b"x" if info.st_mode & stat.S_IXUSR else b"-"
                    payload = flag + path + b"\0" + file.read()
            except OSError:
                continue
            if given.pop(path, None) != payload:
                send(b"f", payload)
    for path in given:
        send(b"d", path)
    return True


def obey_the_engine() -> None:
    """End at its stop signal, with a code that the host can tell from the kernel's kill."""
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    while True:
        sender = signal.sigwaitinfo([signal.SIGTERM])
        if sender.si_pid == sender.si_code == 0:  # from outside the container
            os._exit(128 + signal.SIGTERM)


def serve() -> "tuple[int, bool]":
    """The command's exit code, and whether its files fit."""
    child = spawn()
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    _thread.start_new_thread(obey_the_engine, ())
    given = {}
    while (frame := receive())[0] != b"j":
        kind, payload = frame
        if kind == b"p":
            if reap(child[0]) is not None:
                os._exit(1)
            send(b"p", b"")
            continue
        name = payload[1 : payload.index(b"\0")]
        try:
            unpack(name, payload)
        except OSError as error:
            send(b"e", name + f": {error.strerror}\n".encode())
            return 126, error.errno != errno.ENOSPC
        given[name] = payload
    job = marshal.loads(frame[1])
    if not job["read_back"]:
        given.clear()
    signal.setitimer(signal.ITIMER_REAL, job["lifetime"])
    code = run(job, *child)
    return code, not job["read_back"] or report_changes(given, job["read_back"])


def main() -> None:
    # The command runs as the same user: keep it away from our pipes and memory.
    LIBC.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    # The host enforces the time limit. This alarm is for a host that died unnoticed.
    signal.signal(signal.SIGALRM, lambda *_: signal.getitimer(0)[0] or os._exit(0))
    signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
    # Rootless Podman may ignore the ulimits that it was given. Nobody here can raise them again.
    open_files = min(int(sys.argv[2]), resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, open_files))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.umask(0o022)
    os.chdir("/work")
    offer_python()
    try:
        code, fits = serve()
        send(b"x", b'{"code": %d, "fits": %b}' % (code, b"true" if fits else b"false"))
    except (MemoryError, RecursionError, OSError):
        # A command can bring these about, so they must not look like a fault of the engine.
        send(b"x", b"")
    while os.read(0, 65536):
        pass  # Podman can drop the last output of a container that exits first
    os._exit(0)


if __name__ == "__main__":
    main()
