"""A PostgreSQL and a Redis of a test's own, on free ports. Use each as a context manager."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import pytest
import redis


def free_port():
    """Below the range that outgoing connections draw from, so it stays free over a restart."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


def wait_until(condition, what, timeout=120, interval=0.05):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout} s for {what}.")
        time.sleep(interval)
    return value


def program(name, *places):
    """Skips the test when the program is missing."""
    found = shutil.which(name, path=os.pathsep.join([*map(str, places), os.environ["PATH"]]))
    return found or pytest.skip(f"{name} is not installed.")


class _Server:
    stop_signal = signal.SIGKILL

    def __init__(self, password=None):
        self.port = free_port()
        self.password = password or secrets.token_hex(12)
        self.process = None
        self._user = {}

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="soilcast-test-"))
        try:
            self._create()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self._command(), cwd=self.folder, stdout=log, stderr=log, **self._user
            )
        wait_until(self._ready, f"{type(self).__name__} to start")

    def stop(self, stop_signal=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(stop_signal or self.stop_signal)
            self.process.wait()

    def _create(self):
        pass

    def _ready(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            return self._answers()
        except (psycopg.OperationalError, redis.ConnectionError):
            return False


class Postgres(_Server):
    """`stop` is an immediate shutdown, so the next start recovers as it would from a crash."""

    stop_signal = signal.SIGQUIT

    def new_database(self, name=None):
        """The URL of an empty database."""
        name = name or f"test_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def execute(self, *statements):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            for statement in statements:
                connection.execute(statement)
        return True

    def _url(self, name):
        return f"postgresql://soilcast:{self.password}@127.0.0.1:{self.port}/{name}"

    def _create(self):
        places = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._postgres = program("postgres", *places)
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            self._user = {"user": "nobody"}
        options = ["-D", "data", "-U", "soilcast", "-A", "password", "--pwfile", "password"]
        subprocess.run(
            [program("initdb", *places), *options, "-E", "UTF8", "--no-locale", "--no-sync"],
            cwd=self.folder,
            check=True,
            capture_output=True,
            **self._user,
        )

    def _command(self):
        # Without fsync the data still survives any kill; only a power cut would lose it.
        return [
            self._postgres,
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
            "-F",
        ]

    def _answers(self):
        return self.execute("SELECT 1")


class Redis(_Server):
    """Stores nothing on disk, so it comes back empty."""

    @property
    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def _command(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return [program("redis-server"), *options, "--requirepass", self.password]

    def _answers(self):
        with redis.Redis.from_url(self.url) as client:
            return client.ping()
