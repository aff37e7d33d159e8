"""Prometheus metrics: requests as they happen, and the queue as it stands at each scrape."""

from collections.abc import Iterator

from prometheus_client import (
    CollectorRegistry,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from service.errors import Unavailable
from service.store import Store
from service.workflows.dispatcher import Dispatcher

_BUCKETS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._requests = Histogram(
            "soilcast_request_seconds",
            "Time to answer a request.",
            ("method", "route", "status"),
            buckets=_BUCKETS,
            registry=self._registry,
        )
        # labels() costs more than the observation does.
        self._series: dict[tuple[str, str, int], Histogram] = {}

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        key = (method, route, status)
        if key not in self._series:
            self._series[key] = self._requests.labels(*key)
        self._series[key].observe(seconds)

    def of_process(self) -> bytes:
        """These count every project's requests."""
        return generate_latest(self._registry)

    def of_queue(self, store: Store) -> bytes:
        return generate_latest(_QueueCollector(store, self._dispatcher))


class _QueueCollector(Collector):
    def __init__(self, store: Store, dispatcher: Dispatcher) -> None:
        self._store = store
        self._dispatcher = dispatcher

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily(
            "soilcast_broker_up", "1 if the broker answers.", int(self._dispatcher.broker_ok)
        )
        try:
            counts, workers = self._store.jobs.counts(), self._store.workers.alive()
        except Unavailable:
            database_up = 0
        else:
            database_up = 1
            yield GaugeMetricFamily("soilcast_workers", "Workers that are alive.", workers)
            jobs = GaugeMetricFamily("soilcast_jobs", "Jobs by state.", labels=["state"])
            for state, count in counts.items():
                jobs.add_metric([state], count)
            yield jobs
        yield GaugeMetricFamily("soilcast_database_up", "1 if the database answers.", database_up)
