"""An ordinary Firefox, driven over Marionette. Playwright needs commands that the ESR lacks."""

import json
import os
import shutil
import socket
from contextlib import contextmanager

from tests.support.processes import Process
from tests.support.servers import program, wait_until

_PREFERENCES = {
    "marionette.port": 0,
    "browser.dom.window.dump.enabled": True,  # a script's errors go to the log
    # Marionette turns off updates and most background traffic. These stop the rest.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
}
ENTER, HOME = "\ue007", "\ue011"


class Firefox:
    def __init__(self, stream, process):
        self._stream, self._process = stream, process
        self._receive()
        self.send("NewSession", timeouts={"implicit": 120_000})

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error["message"]
        return result

    def find(self, xpath):
        """Waits for the element."""
        (element,) = self.send("FindElement", using="xpath", value=xpath)["value"].values()
        return element

    def click(self, xpath):
        self.send("ElementClick", id=self.find(xpath))

    def type(self, xpath, text):
        self.send("ElementSendKeys", id=self.find(xpath), text=text)

    def errors_of(self, url):
        lines = self._process.log.splitlines()
        return [line for line in lines if line.startswith(f"JavaScript error: {url}")]

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, self._process.log
            length += byte
        return json.loads(self._stream.read(int(length)))


@contextmanager
def running_firefox(profile):
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    path = shutil.which("firefox-esr") or program("firefox")
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    announced = profile / "MarionetteActivePort"
    with Process(command, os.environ | {"HOME": str(profile)}, profile / "log") as process:
        port = wait_until(lambda: announced.exists() and announced.read_text(), "Firefox")
        with (
            socket.create_connection(("127.0.0.1", int(port))) as link,
            link.makefile("rwb") as stream,
        ):
            yield Firefox(stream, process)
