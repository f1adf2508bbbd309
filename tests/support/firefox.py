"""Debian's Firefox, driven by Marionette. Playwright drives only its own build."""

import json
import os
import shutil
import socket
from contextlib import closing, contextmanager, suppress

from sandbox.tether import Tethered
from tests.support.machine import missing, until

_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # so it reaches only addresses that a test gives it
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.startup.page": 0,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class MarionetteError(Exception):
    pass


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()  # its greeting
        self.send("NewSession")

    def send(self, command, **parameters):
        data = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(data), data))
        self._stream.flush()
        _, _, error, result = self._read()
        if error:
            raise MarionetteError(f"{error['error']}: {error['message']}")
        return result.get("value", result) if isinstance(result, dict) else result

    def goto(self, url):
        self.send("Navigate", url=url)

    def click(self, words):
        self.send(
            "ElementClick", id=self._find(f"(//a|//button|//summary)[starts-with(., '{words}')]")
        )

    def type(self, name, text):
        self.send("ElementSendKeys", id=self._find(f"//*[@name='{name}']"), text=text)

    def value(self, name):
        return self.send("GetElementProperty", id=self._find(f"//*[@name='{name}']"), name="value")

    def wait_for(self, words):
        script = "return document.readyState === 'complete' ? document.body.innerText : ''"

        def is_shown():
            with suppress(MarionetteError):  # the page was left meanwhile
                return words in (self.send("ExecuteScript", script=script, args=[]) or "")

        until(is_shown)

    def _find(self, xpath):
        [element] = self.send("FindElement", using="xpath", value=xpath).values()
        return element

    def _read(self):
        length = b""
        while (digit := self._stream.read(1)) not in (b":", b""):
            length += digit
        return json.loads(self._stream.read(int(length)))


@contextmanager
def firefox(profile):
    program = shutil.which("firefox-esr") or missing("firefox-esr")
    profile.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(profile),
        "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1",
    }
    env |= dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), "disabled:")
    argv = [program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    with closing(Tethered(argv, env=env, log=profile / "log")) as process:
        file = profile / "MarionetteActivePort"
        until(lambda: process.exit_code is not None or (file.exists() and file.read_text()))
        assert process.exit_code is None, process.last_words()
        address = "127.0.0.1", int(file.read_text())
        with socket.create_connection(address) as connection, connection.makefile("rwb") as stream:
            yield Firefox(stream)
