"""Sites made over HTTP all through a storm, then an audit of them."""

import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from service import limits
from tests.support.bodies import tiny_site

_PAUSE_SECONDS = 2


class SiteMaker:
    def __init__(self, cluster):
        self._cluster = cluster
        self._made = set()

    @contextmanager
    def running(self):
        self._calm_strata = self._strata(self._make(0))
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
        stored = self._cluster.store.sites.list(None, None, 100 * limits.PAGE_ROWS, 0).items
        names = Counter(site.name for site in stored)
        return {
            "sites made": len(self._made),
            "lost sites": len(self._made - names.keys()),
            "doubled sites": names.total() - len(names),
            "damaged sites": sum(self._strata(site.id) != self._calm_strata for site in stored),
        }

    def _keep_making(self, stopping):
        for number in itertools.count(1):
            self._make(number)
            if stopping.wait(_PAUSE_SECONDS):
                return

    def _make(self, number):
        name = f"site-{number}"
        request = {"json": tiny_site(name=name), "headers": {"Idempotency-Key": name}}
        site = self._cluster.post("/sites", 201, launcher_first=number % 2 == 1, **request)
        self._made.add(name)
        return site["id"]

    def _strata(self, site_id):
        return self._cluster.api.client.get(f"/sites/{site_id}/parameters").json().get("strata", ())
