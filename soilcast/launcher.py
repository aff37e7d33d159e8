"""`soilcast serve`: the API in this process, and a worker in a child that cannot outlive it."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

import uvicorn
from uvicorn.server import HANDLED_SIGNALS

from service.api.access import is_loopback
from service.api.app import create_app
from service.api.protocol import Http11Protocol
from service.errors import Unavailable
from service.settings import Settings
from service.store import Store
from service.workflows.installation import prepare

logger = logging.getLogger(__name__)

_OPEN_REQUEST_SECONDS = 2  # an event stream never ends by itself
_WORKER_STOP_SECONDS = 5
_RESTART_SECONDS = 1


def serve(settings: Settings, with_worker: bool) -> None:
    with ExitStack() as stack:
        # First of all: a taken port must not use up the one showing of the first key.
        listener = stack.enter_context(_bind(settings))
        prepare(settings)
        server = uvicorn.Server(
            uvicorn.Config(
                create_app(settings),
                http=Http11Protocol,
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                ws="none",
                lifespan="on",
                timeout_graceful_shutdown=_OPEN_REQUEST_SECONDS,
            )
        )
        # Uvicorn raises its signal again once it has stopped, which by default would end us.
        for stop_signal in HANDLED_SIGNALS:
            signal.signal(stop_signal, lambda *_: setattr(server, "should_exit", True))
        if with_worker:
            stack.enter_context(_worker(settings))
        _announce(settings)
        server.run([listener])
    if not server.started:
        raise Unavailable("not_started", "The API could not start. The log above says why.")


def _bind(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        message = f"Cannot listen: {error.strerror}. Choose another --port or --host."
        raise Unavailable("cannot_listen", message) from None
    # Accepted connections inherit this; asyncio sets it only on sockets that it made itself.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(settings: Settings) -> None:
    host = "localhost" if settings.host in ("0.0.0.0", "::") else settings.host
    url = f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}"
    logger.info("Soilcast is at %s, and its API's reference at %s/docs", url, url)
    if is_loopback(settings.host):
        return
    with closing(Store(settings)) as store:
        secret = store.keys.create_first()
    if secret:
        print(
            "\nOther machines may reach this address, so a request needs a key.\n"
            "Keep this first one: it is not shown again. `soilcast keys create` makes others.\n\n"
            f"  curl {url}/predict/shear-strength -H 'Authorization: Bearer {secret}' "
            "-H 'Content-Type: application/json' -d '{\"moisture_content_pct\": 35}'\n",
            flush=True,
        )


@contextmanager
def _worker(settings: Settings) -> Iterator[None]:
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep_worker, args=(settings, stopping), name="worker")
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_worker(settings: Settings, stopping: threading.Event) -> None:
    while True:
        process = subprocess.Popen(
            # -P keeps the current folder off the import path, where a worker.py may lie.
            [sys.executable, "-P", "-m", "soilcast", "worker", "--until-input-ends"],
            env=settings.environment(),
            stdin=subprocess.PIPE,
            # Its own group, so that Ctrl-C reaches only us, and the worker can stop in order.
            process_group=None if sys.platform == "win32" else 0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        while process.poll() is None and not stopping.wait(0.1):
            pass
        _end(process)
        if stopping.is_set():
            return
        logger.error("The worker ended with status %d, and starts again", process.returncode)
        if stopping.wait(_RESTART_SECONDS):
            return


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=_WORKER_STOP_SECONDS)  # closes its input, and waits
    if process.returncode != 0 and sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
