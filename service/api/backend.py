"""The parts that routes share, and their life from start to stop."""

import gc
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI, Request

from service import limits
from service.api.access import Access
from service.api.catalogue import Catalogue
from service.api.metrics import Metrics
from service.api.offload import Offload
from service.api.singles import Singles
from service.errors import Unavailable
from service.queue import Dispatcher
from service.settings import Settings
from service.store import Store

logger = logging.getLogger(__name__)


class Backend:
    def __init__(self, settings: Settings) -> None:
        self.store = Store(settings)
        self.dispatcher = Dispatcher(settings, self.store)
        self.access = Access(settings, self.store)
        self.catalogue = Catalogue(self.store)
        self.singles = Singles()
        self.metrics = Metrics(self.store, self.dispatcher)
        self.offload = Offload()
        self._stopping = threading.Event()

    @asynccontextmanager
    async def lifespan(self, app: FastAPI) -> AsyncIterator[None]:
        # Not knowing whether a key is needed, the service must not start at all.
        self._refresh()
        self.dispatcher.start()
        threading.Thread(target=self._keep_fresh, name="refresh", daemon=True).start()
        gc.freeze()  # a large batch triggers full collections; spare them everything imported
        try:
            yield
        finally:
            self._stopping.set()
            self.offload.close()
            self.dispatcher.stop()
            self.store.close()

    def _refresh(self) -> None:
        self.access.refresh()
        self.catalogue.refresh()

    def _keep_fresh(self) -> None:
        while not self._stopping.wait(limits.REFRESH_SECONDS):
            try:
                self._refresh()
            except Unavailable:
                continue  # readiness reports the outage; what is in memory goes on serving
            except Exception:
                logger.exception("Could not re-read the keys and the default models")


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


BackendDep = Annotated[Backend, Depends(_backend)]
