"""A real nginx in front of a service, set up as the manual says."""

import re
import socket
from contextlib import suppress
from pathlib import Path

from tests.support.processes import Process
from tests.support.servers import free_port, program, wait_until

_MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx(Process):
    """For a `Service(..., root_path="/soil")`. With `strip`, it does not pass /soil on."""

    def __init__(self, service, strip=False):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/soil"
        folder = service.folder / f"nginx-{self.port}"
        folder.mkdir()
        (location,) = re.findall(r"^```nginx\n(.*?)^```", _MANUAL.read_text(), re.S | re.M)
        location = location.replace("http://127.0.0.1:8000", service.url + "/" * strip)
        paths = "".join(f"{name}_temp_path {name};" for name in _TEMPORARY)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} "
            f"http {{ access_log off; {paths} "
            f"server {{ listen 127.0.0.1:{self.port}; {location} }} }}"
        )
        command = [program("nginx", "/usr/sbin"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
        super().__init__(command, {}, folder / "log")

    def start(self):
        super().start()
        wait_until(self._listens, "nginx to start")
        return self

    def _listens(self):
        assert self.process.poll() is None, self.log
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False
