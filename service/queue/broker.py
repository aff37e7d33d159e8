"""Wake-ups through Celery, on either broker. One only says that the queue is worth a look."""

import importlib
import socket
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from celery import Celery
from celery.loaders.app import AppLoader

from service.settings import Settings
from service.store import Store
from service.store.schema import create_file

QUEUE = "soilcast"
TASK = "soilcast.work"

_MESSAGES = "kombu_message"
_TIMEOUT_SECONDS = 3
# Without these, a frozen Redis holds a caller for over a minute.
_REDIS_OPTIONS = {
    "socket_timeout": _TIMEOUT_SECONDS,
    "socket_connect_timeout": _TIMEOUT_SECONDS,
    # A consumer only listens, so nothing else would tell it that Redis's machine has vanished.
    "socket_keepalive": True,
    "socket_keepalive_options": {
        getattr(socket, name): 5
        for name in ("TCP_KEEPIDLE", "TCP_KEEPINTVL")
        if hasattr(socket, name)
    },
}


class _Loader(AppLoader):  # type: ignore[misc]
    """Celery's own looks in the current folder first, where a user's worker.py may lie."""

    def import_from_cwd(self, module: str, *_: object, **__: object) -> object:
        return importlib.import_module(module)


def create_celery(settings: Settings) -> Celery:
    redis = settings.broker_url is not None
    app = Celery("soilcast", loader=_Loader, set_as_current=False)
    app.conf.update(
        # Unlike broker_url, these do not yield to another program's CELERY_BROKER_URL.
        broker_read_url=settings.broker(),
        broker_write_url=settings.broker(),
        broker_transport_options=_REDIS_OPTIONS if redis else {"message_tablename": _MESSAGES},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        task_default_queue=QUEUE,
        task_ignore_result=True,
        # Leases, not late acknowledgements, bring a lost job back.
        task_acks_late=False,
        worker_enable_remote_control=False,
        # The task itself stops the consumer while every slot is busy. A prefetch limit would only
        # delay the next job, since the blocking loop acknowledges up to 2 s late.
        worker_prefetch_multiplier=0,
    )
    if not redis:
        # Not left to a thread: while SQLAlchemy's ORM is half imported, others' queries fail.
        from kombu.transport.sqlalchemy import Transport

        Transport.polling_interval = 0.1  # as a transport option, it would reach create_engine
    return app


def consume(settings: Settings, on_wake_up: Callable[[], None]) -> None:
    """Runs Celery's worker in this thread. It takes no other message until the call returns."""
    app = create_celery(settings)
    app.set_default()  # Celery looks the task up there
    app.task(name=TASK)(on_wake_up)
    app.WorkController(
        pool_cls="solo",
        use_eventloop=False,  # the blocking loop is the same on both brokers
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


class Broker:
    """For one thread. Methods raise whatever the transport raises, and reconnect when next used."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._app = create_celery(settings)
        self._store = store
        self._file = None if settings.broker_url else settings.broker_file
        self._connection: Any = None

    def connect(self) -> None:
        self._connection = self._app.connection_for_write(transport_options={"max_retries": 0})
        if self._file:
            # The transport creates its tables and its queue without a lock, so lend it ours.
            with self._store.database.exclusive():
                create_file(self._file)
                self._depth()

    def top_up(self, wanted: int) -> None:
        """Sends what the queue lacks of `wanted` wake-ups. Timed re-sending would flood it."""
        try:
            if self._connection is None:
                self.connect()
            self._forget_delivered()
            for _ in range(wanted - self._depth()):
                self._app.send_task(TASK, connection=self._connection, retry=False)
        except Exception:
            self.close()
            raise

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(Exception):
                connection.collect()

    def _forget_delivered(self) -> None:
        """The embedded transport keeps them for ever. This also finds out if its file is locked."""
        if self._file:
            with closing(sqlite3.connect(self._file, _TIMEOUT_SECONDS)) as connection, connection:
                connection.execute(f"DELETE FROM {_MESSAGES} WHERE NOT visible")

    def _depth(self) -> int:
        return int(self._connection.default_channel.queue_declare(QUEUE).message_count)
