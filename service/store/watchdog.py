"""Finds out that PostgreSQL is frozen. Its machine still answers TCP, so no timeout would."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakSet

import psycopg
from sqlalchemy import Engine, event

_PATIENCE_SECONDS = 1.0


class Watchdog:
    """A slow transaction may only be a large one, so it asks whether a new connection gets through.

    If none does, it cuts those that wait, and refuses new ones until the server answers again.
    """

    def __init__(self, engine: Engine, connect_options: dict[str, Any]) -> None:
        self._arguments = {**engine.dialect.create_connect_args(engine.url)[1], **connect_options}
        self._connections: WeakSet[psycopg.Connection[Any]] = WeakSet()
        self._began: dict[object, float] = {}
        self._lock = threading.Lock()
        self._awake = False
        self._frozen = False
        event.listen(engine, "do_connect", self._connect)

    @contextmanager
    def watch(self) -> Iterator[None]:
        transaction = object()
        with self._lock:
            self._began[transaction] = time.monotonic()
            if not self._awake:
                self._awake = True
                threading.Thread(target=self._patrol, name="watchdog", daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                del self._began[transaction]

    def _connect(self, *_: object) -> psycopg.Connection[Any]:
        if self._frozen:
            raise psycopg.OperationalError("The server does not answer.")
        connection = psycopg.connect(**self._arguments)
        with self._lock:
            self._connections.add(connection)
        return connection

    def _patrol(self) -> None:
        while True:
            time.sleep(_PATIENCE_SECONDS / 2)
            with self._lock:
                oldest = min(self._began.values(), default=None)
                if oldest is None and not self._frozen:
                    self._awake = False
                    return
            if self._frozen or (oldest and time.monotonic() - oldest > _PATIENCE_SECONDS):
                self._frozen = self._times_out()
            if self._frozen:
                self._cut_connections()

    def _times_out(self) -> bool:
        try:
            psycopg.connect(**self._arguments).close()
        except psycopg.Error as error:
            return isinstance(error, psycopg.errors.ConnectionTimeout)
        return False

    def _cut_connections(self) -> None:
        with self._lock:
            connections = list(self._connections)
        for connection in connections:
            with suppress(OSError, psycopg.Error):
                line = socket.socket(fileno=connection.fileno())
                try:
                    line.shutdown(socket.SHUT_RDWR)
                finally:
                    line.detach()  # psycopg closes it
