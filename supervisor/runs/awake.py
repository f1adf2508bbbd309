"""Keep a laptop from falling asleep while it works. Closing its lid still does."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from sandbox.tether import Tethered, inherited
from supervisor.settings import Settings

_ON_MACOS = ["caffeinate", "-i"]
_ON_LINUX = [
    *("systemd-inhibit", "--what=idle:sleep", "--who=Coldframe", "--why=A run is at work"),
    *("sleep", "infinity"),
]


@contextmanager
def kept_awake(settings: Settings) -> Iterator[None]:
    """The hold ends with this process, however that ends. Without the program, there is none."""
    argv = _ON_MACOS if sys.platform == "darwin" else _ON_LINUX
    with ExitStack() as hold:
        if settings.keep_awake and shutil.which(argv[0]):
            env = inherited("DBUS_SYSTEM_BUS_ADDRESS")
            hold.enter_context(
                closing(Tethered(argv, env=env, log=settings.home / "logs" / "awake.log"))
            )
        yield
