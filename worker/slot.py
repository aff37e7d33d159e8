"""One process of a worker's pool, and the one Celery task that it runs."""

import functools
import os
import threading
import time
from typing import Any

from celery import shared_task, signals

from service.logs import configure_logging
from service.queue.broker import TASK
from service.settings import load_settings
from service.store import Store
from worker.runner import Runner

# How the main process tells the pool's processes who they work for
WORKER_ID = "_SOILCAST_WORKER_ID"
WORKER_PID = "_SOILCAST_WORKER_PID"


def work() -> None:
    """The message names no job: it only says that the queue is worth a look."""
    _runner().drain()


@functools.cache
def _runner() -> Runner:
    settings = load_settings()
    return Runner(settings, Store(settings), os.environ[WORKER_ID])


def _set_up_logging(**_: Any) -> None:
    configure_logging(load_settings())


def _follow_parent(**_: Any) -> None:
    """Celery ties a child's life to its parent's only on Linux, and only once it has started."""

    def watch() -> None:
        while os.getppid() == int(os.environ[WORKER_PID]):
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, name="parent", daemon=True).start()


shared_task(name=TASK)(work)
signals.setup_logging.connect(_set_up_logging)
signals.worker_process_init.connect(_follow_parent)
