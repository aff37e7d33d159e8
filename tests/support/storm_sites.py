"""Sites made over HTTP all through a storm, then an audit of them."""

import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import httpx

from service import limits
from tests.support.service import tiny_site

_PAUSE_SECONDS = 2


class SiteMaker:
    """Making a site has no idempotency key, so each try has a name of its own, and no repeat."""

    def __init__(self, cluster):
        self._cluster = cluster
        self._made = set()
        self._unanswered = set()

    @contextmanager
    def running(self):
        self._calm_strata = self._strata(self._make(self._cluster.api, "calm").json()["id"])
        assert self._calm_strata
        stopping = Event()
        with ThreadPoolExecutor(1) as thread:
            making = thread.submit(self._keep_making, stopping)
            try:
                yield
            finally:
                stopping.set()
            making.result()

    def audit(self):
        """A site whose reply was lost may exist or not. If it does, it must be whole."""
        stored = self._cluster.store.sites.list(None, None, 100 * limits.PAGE_ROWS, 0).items
        names = Counter(site.name for site in stored)
        return {
            "sites made": len(self._made),
            "sites refused or unanswered": len(self._unanswered),
            "lost sites": len(self._made - names.keys()),
            "doubled sites": names.total() - len(names),
            "damaged sites": sum(self._strata(site.id) != self._calm_strata for site in stored),
        }

    def _keep_making(self, stopping):
        services = itertools.cycle((self._cluster.api, self._cluster.launcher))
        for number in itertools.count():
            self._make(next(services), f"site {number}")
            if stopping.wait(_PAUSE_SECONDS):
                return

    def _make(self, service, name):
        with suppress(httpx.TransportError):
            response = service.client.post("/sites", json=tiny_site(name=name))
            assert response.status_code in (201, 503), response.text
            if response.status_code == 201:
                self._made.add(name)
                return response
        self._unanswered.add(name)
        return None

    def _strata(self, site_id):
        return self._cluster.api.client.get(f"/sites/{site_id}/parameters").json().get("strata", ())
