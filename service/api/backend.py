"""The parts that routes share, their life from start to stop, and what one caller sees of them."""

import gc
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, FastAPI, Request

from service import limits
from service.api.access import WITHOUT_KEY, Access, Caller
from service.api.catalogue import Catalogue
from service.api.metrics import Metrics
from service.api.offload import Helpers, Offload
from service.api.probe import DatabaseProbe
from service.api.singles import Singles
from service.errors import Unavailable
from service.settings import Settings
from service.store import Store
from service.workflows.dispatcher import Dispatcher

logger = logging.getLogger(__name__)

CALLER = "soilcast.caller"  # where the gateway leaves it in the ASGI scope


@dataclass(slots=True)
class Backend:
    """All that a route can reach. `store` and `catalogue` see the caller's project alone."""

    project: str | None
    store: Store
    catalogue: Catalogue
    offload: Offload
    singles: Singles
    dispatcher: Dispatcher
    metrics: Metrics
    probe: DatabaseProbe


class Runtime:
    def __init__(self, settings: Settings) -> None:
        self._store = Store(settings)
        self._dispatcher = Dispatcher(settings, self._store)
        self._probe = DatabaseProbe(self._store)
        self._singles = Singles()
        self._helpers = Helpers()
        self._views: dict[Caller, tuple[Store, Catalogue]] = {}
        self._catalogues: dict[str | None, Catalogue] = {}
        self._change_marks: tuple[object, object] = (None, None)
        self._stopping = threading.Event()
        self.access = Access(settings)
        self.metrics = Metrics(self._dispatcher)

    def backend(self, request: Request) -> Backend:
        caller: Caller = request.scope[CALLER]
        store, catalogue = self._views[caller]
        offload = Offload(self._helpers, caller.project, request.receive)
        shared = (self._singles, self._dispatcher, self.metrics, self._probe)
        return Backend(caller.project, store, catalogue, offload, *shared)

    @asynccontextmanager
    async def lifespan(self, app: FastAPI) -> AsyncIterator[None]:
        # Not knowing whether a key is needed, the service must not start at all.
        self._refresh()
        self._dispatcher.start()
        threading.Thread(target=self._keep_fresh, name="refresh", daemon=True).start()
        gc.freeze()  # a large batch triggers full collections; spare them everything imported
        try:
            yield
        finally:
            self._stopping.set()
            self._helpers.close()
            self._dispatcher.stop()
            self._store.close()

    def _refresh(self) -> None:
        self._refresh_keys()
        self._refresh_models()

    def _refresh_keys(self) -> None:
        keys = self._store.keys.active()
        any_key_made = bool(keys or self._store.keys.list())
        callers = {digest: Caller(key.project, key.scope) for digest, key in keys.items()}
        try:
            for caller in {WITHOUT_KEY, *callers.values()} - self._views.keys():
                store = self._store.for_project(caller.project, caller.scope)
                self._views[caller] = store, self._catalogue(caller.project)
        finally:  # a model that will not load must not hold up a revocation
            ready = {digest: caller for digest, caller in callers.items() if caller in self._views}
            self.access.admit(ready, any_key_made)

    def _refresh_models(self) -> None:
        # Twice after each change, for a model that was being loaded just as it was deleted.
        mark = self._store.models.change_mark()
        if self._change_marks != (mark, mark):
            for catalogue in self._catalogues.values():
                catalogue.refresh()
            self._change_marks = (self._change_marks[1], mark)

    def _catalogue(self, project: str | None) -> Catalogue:
        """Each project loads its own, so that none is served what another has loaded."""
        if project not in self._catalogues:
            catalogue = Catalogue(self._store.for_project(project))
            catalogue.refresh()
            self._catalogues[project] = catalogue
        return self._catalogues[project]

    def _keep_fresh(self) -> None:
        while not self._stopping.wait(limits.REFRESH_SECONDS):
            try:
                self._refresh()
            except Unavailable:
                continue  # readiness reports the outage; what is in memory goes on serving
            except Exception:
                logger.exception("Could not re-read the keys and the default models")


async def backend_for(request: Request) -> Backend:
    runtime: Runtime = request.app.state.runtime
    return runtime.backend(request)


BackendDep = Annotated[Backend, Depends(backend_for)]
