"""Turns claimed jobs into stored models and trial results."""

import functools
import importlib
import logging
import time
from collections.abc import Callable
from typing import TypeVar

from service.errors import Unavailable
from service.logs import job_id
from service.progress import OnProgress
from service.settings import Settings
from service.store import Store
from service.store.leases import Claim
from service.store.views import Failure
from service.studies.results import Trial, TrialResult
from service.training.outcome import Trained
from service.training.spec import TrainingSpec
from service.workflows.failures import describe_failure
from service.workflows.imports import lasting_imports
from service.workflows.studies import advance_studies
from worker.heartbeat import Heartbeat, Interrupted

logger = logging.getLogger(__name__)

T = TypeVar("T")
_RETRY_SECONDS = 0.5


class Runner:
    def __init__(self, settings: Settings, store: Store, worker_id: str) -> None:
        self._settings = settings
        self._store = store
        self._worker_id = worker_id
        # A study's trials all read one dataset, and a dataset never changes.
        self._samples = functools.lru_cache(maxsize=1)(store.leases.samples)

    def drain(self) -> None:
        """Works until the queue is empty, so that work goes on while the broker is down."""
        try:
            while claim := self._store.leases.claim(self._worker_id):
                token = job_id.set(claim.id)
                try:
                    self._run(claim)
                finally:
                    job_id.reset(token)
                if claim.study_id:
                    advance_studies(self._store)
        except Unavailable:
            pass  # another wake-up comes when the database is back
        finally:
            self._samples.cache_clear()

    def _run(self, claim: Claim) -> None:
        level = logging.DEBUG if claim.study_id else logging.INFO
        logger.log(level, "Job started, attempt %d", claim.attempt)
        started = time.monotonic()
        with Heartbeat(self._settings, self._store.leases, claim) as heartbeat:
            try:
                outcome = self._compute(claim, heartbeat.report)
                ending = "succeeded" if self._finish(claim, outcome, heartbeat) else None
            except Interrupted:
                ending = None
            except Exception as error:
                failure = describe_failure(error)
                recorded = self._finish(claim, failure, heartbeat)
                ending = f"failed ({failure.code})" if recorded else None
        seconds = time.monotonic() - started
        logger.log(level, "Job %s after %.1f s", ending or "was taken from this worker", seconds)

    def _compute(self, claim: Claim, on_progress: OnProgress) -> Trained | TrialResult:
        _import_training()
        from service.studies.trial import run_trial
        from service.training.train import train_model

        samples = _through_outage(lambda: self._samples(claim.dataset_id))
        if claim.study_id:  # a study fills every slot, so a trial needs no threads
            return run_trial(Trial.model_validate(claim.spec), samples, on_progress, threads=1)
        threads = max(1, self._settings.threads // (claim.neighbours + 1))
        spec = TrainingSpec.model_validate(claim.spec)
        return train_model(spec, samples, on_progress, threads=threads)

    def _finish(
        self, claim: Claim, outcome: Trained | TrialResult | Failure, heartbeat: Heartbeat
    ) -> bool:
        heartbeat.work_is_done()
        return _through_outage(lambda: self._store.leases.finish(claim, outcome))


@functools.cache
def _import_training() -> None:
    """Late, so that a slot that never trains loads neither numba nor scikit-learn."""
    with lasting_imports():
        importlib.import_module("service.studies.trial")


def _through_outage(action: Callable[[], T]) -> T:
    while True:
        try:
            return action()
        except Unavailable:
            time.sleep(_RETRY_SECONDS)
