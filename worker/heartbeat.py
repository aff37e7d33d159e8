"""The thread beside a running job: it renews the lease, stores progress and keeps the deadline."""

import contextvars
import logging
import os
import threading
import time
from contextlib import suppress
from typing import Self

from service.errors import Unavailable
from service.progress import Progress
from service.settings import Settings
from service.store.leases import Claim, Leases
from service.store.views import Failure

logger = logging.getLogger(__name__)

_BEAT_SECONDS = 0.25


class Interrupted(BaseException):
    """The job is no longer this worker's. Not an Exception, so that no fallback swallows it."""


class Heartbeat:
    def __init__(self, settings: Settings, leases: Leases, claim: Claim) -> None:
        self._settings = settings
        self._leases = leases
        self._claim = claim
        self._progress: Progress | None = None
        self._computing = True
        self._lost = False
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        context = contextvars.copy_context()  # for the job's id in the log
        threading.Thread(target=context.run, args=(self._keep,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()

    def report(self, progress: Progress) -> None:
        if self._lost:
            raise Interrupted
        self._progress = progress

    def work_is_done(self) -> None:
        """Storing the outcome may have to outlast an outage, so no deadline applies to it."""
        self._computing = False

    def _keep(self) -> None:
        deadline = time.monotonic() + self._settings.job_seconds
        while not self._lost:
            if self._ended.wait(_BEAT_SECONDS):
                return
            with suppress(Unavailable):
                if self._computing and time.monotonic() > deadline:
                    self._leases.finish(self._claim, self._too_slow())
                    self._lost = True
                else:
                    self._lost = not self._leases.renew(self._claim, self._progress)
        # Work that reports no progress cannot be interrupted. Its slot gets a new process.
        if not self._ended.wait(self._settings.lease) and self._computing:
            logger.error("The job does not stop, so its process is ended")
            os._exit(1)

    def _too_slow(self) -> Failure:
        detail = (
            f"The job ran past its limit of {self._settings.job_seconds:g} s. Ask for fewer "
            "iterations or a smaller population, or raise SOILCAST_JOB_SECONDS."
        )
        logger.warning("Job failed (deadline_exceeded)")
        return Failure(code="deadline_exceeded", detail=detail)
