"""Two background duties of every API and worker: waking slots, and sweeping up after dead ones."""

import logging
import threading
import time

from service.errors import Unavailable
from service.queue.broker import Broker
from service.settings import Settings
from service.store import Store
from service.workflows.studies import advance_studies

logger = logging.getLogger(__name__)

_TICK_SECONDS = 0.5


class Dispatcher:
    """Each duty has a thread, so that a frozen broker delays neither a request nor the sweep."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self.broker_ok = False
        self._lease = settings.lease
        self._store = store
        self._broker = Broker(settings, store)
        self._woken = threading.Event()
        self._stopping = threading.Event()

    def start(self) -> None:
        for duty in (self._sweep, self._send):
            threading.Thread(target=duty, name=duty.__name__, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._woken.set()

    def wake(self) -> None:
        """Call after committing a job. Never blocks or raises."""
        self._woken.set()

    def _sweep(self) -> None:
        lease = self._lease
        # Workers cannot renew while the database is down or locked: allow them a lease to catch up.
        steady_since = last_sweep = time.monotonic()
        while not self._stopping.wait(_TICK_SECONDS):
            try:
                running = self._store.leases.any_running()
                if running:
                    self._store.ping()
                now = time.monotonic()
                if now - last_sweep > _TICK_SECONDS + lease / 2:
                    steady_since = now
                last_sweep = now
                if running and now - steady_since > lease:
                    self._store.leases.expire()
                advance_studies(self._store)
            except Unavailable:
                steady_since = time.monotonic()
            except Exception:
                logger.exception("The sweep failed")

    def _send(self) -> None:
        reported = False
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                self._broker.top_up(self._wanted())
            except Exception as error:
                if not reported:
                    logger.error("The broker does not answer, so new jobs may wait: %s", error)
                self.broker_ok, reported = False, True
            else:
                if reported:
                    logger.info("The broker answers again")
                self.broker_ok, reported = True, False
            self._woken.wait(_TICK_SECONDS)
        self._broker.close()

    def _wanted(self) -> int:
        try:
            return self._store.leases.wanted_wake_ups()
        except Unavailable:
            return 0
