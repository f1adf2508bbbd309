"""`coldframe` processes that are forked from one that has done the imports, which take seconds.

Each is a process of its own, with the arguments, environment, folder and streams of a new one.
They differ from new ones in sharing a hash seed, and in finding all modules imported.
"""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from jinja2 import Environment

from sandbox.tether import inherited
from tests.support.model_server import ModelServer
from tests.support.paths import ROOT


class Forks:
    """The server. It ends when this process hangs up, however that comes about."""

    def __init__(self):
        self._line, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-m", __name__],
                cwd=ROOT,
                env=inherited("PYTHONPATH"),
                stdin=theirs,
            )

    def start(self, argv, env):
        (out, their_out), (err, their_err), (ours, theirs) = (
            os.pipe(),
            os.pipe(),
            socket.socketpair(),
        )
        with theirs:
            socket.send_fds(self._line, [b"."], [theirs.fileno(), their_out, their_err])
        os.close(their_out)
        os.close(their_err)
        ours.sendall(json.dumps([argv, env, os.getcwd()]).encode() + b"\n")
        return Fork(argv, ours, out, err)

    def close(self):
        self._line.close()
        self._server.wait()


class Fork:
    """As much of `Popen` as the tests use."""

    def __init__(self, args, keeper, out, err):
        self.args, self.returncode, self._keeper = args, None, keeper
        self.stdout, self.stderr = open(out), open(err)  # noqa: SIM115
        self.pid = self._number()

    def poll(self):
        with suppress(subprocess.TimeoutExpired):
            return self.wait(0)

    def wait(self, timeout=None):
        if self.returncode is None:
            if not select.select([self._keeper], [], [], timeout)[0]:
                raise subprocess.TimeoutExpired(self.args, timeout)
            with self._keeper:
                self.returncode = self._number()
        return self.returncode

    def communicate(self):
        reader = ThreadPoolExecutor()
        out, err = reader.submit(self.stdout.read), reader.submit(self.stderr.read)
        reader.shutdown(wait=False)  # or a test's timeout would wait for the command
        self.wait()
        return out.result(), err.result()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    def _number(self):
        data = self._keeper.recv(4, socket.MSG_WAITALL)
        assert data, "the fork server has gone"
        return int.from_bytes(data, signed=True)


def _import_everything():
    import supervisor
    from supervisor.cli.start import begin_imports

    begin_imports()
    for module in pkgutil.walk_packages(supervisor.__path__, "supervisor."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def _rehearse():
    """Libraries put off more imports, and other work, until they are first used."""
    from supervisor.models.endpoint import Endpoint
    from supervisor.settings import Settings
    from supervisor.store.home import Home
    from supervisor.targets.registry import find_target
    from supervisor.web import rendering

    for templates in vars(rendering).values():
        if isinstance(templates, Environment):
            for name in templates.list_templates(filter_func=lambda name: "/" not in name):
                templates.get_template(name)
    with tempfile.TemporaryDirectory() as folder, closing(Home(Settings(home=folder))) as home:
        find_target(home, "median")
    with closing(ModelServer()) as server, Endpoint(server.url).connect(60) as client:
        client.models.list()
        client.chat.completions.with_raw_response.create(model="", messages=[{"content": ""}])


def _serve():
    """Returns only in a command's process. Its parent, the keeper, reports its id and its end."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    line = socket.socket(fileno=0)
    while descriptors := socket.recv_fds(line, 1, 3)[1]:
        if not os.fork():
            break
        for descriptor in descriptors:
            os.close(descriptor)
    else:
        os._exit(0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    line.detach()
    with socket.socket(fileno=descriptors[0]) as test, test.makefile() as orders:
        order = json.loads(orders.readline())
        for number, stream in enumerate([os.open(os.devnull, os.O_RDONLY), *descriptors[1:]]):
            os.dup2(stream, number)
            os.close(stream)
        if not (pid := os.fork()):
            return order
        try:
            os.closerange(0, 3)
            test.sendall(pid.to_bytes(4))
            test.sendall(os.waitstatus_to_exitcode(os.wait()[1]).to_bytes(4, signed=True))
        finally:
            os._exit(0)


def main():
    code = 1

    @atexit.register  # first, so it runs last: taking the modules apart would copy every page
    def leave():
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)

    _import_everything()
    _rehearse()
    gc.freeze()
    from supervisor.cli.main import app

    sys.argv, env, folder = _serve()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    tempfile.tempdir = None
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    try:
        app(prog_name="coldframe")
    except SystemExit as ending:
        code = ending.code or 0


if __name__ == "__main__":
    main()
