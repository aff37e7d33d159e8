"""Following jobs as they change. However many follow, one query a tick looks for changes."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from service.errors import NotFound, Unavailable
from service.store import Store
from service.store.views import ACTIVE, Job

_TICK_SECONDS = 0.25

# Of a follower. It gets None when its job has been deleted.
_Inbox = asyncio.Queue[Job | None]


class _Watch:
    """Runs for as long as it has a follower."""

    def __init__(self, store: Store) -> None:
        self.followers: dict[_Inbox, str] = {}
        self._store = store
        self._known: dict[str, tuple[object, Job | None]] = {}
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        told: dict[_Inbox, Job | None] = {}
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            followers = dict(self.followers)
            with suppress(Unavailable):
                jobs = await asyncio.to_thread(self._look, set(followers.values()))
                for inbox, job_id in followers.items():
                    if inbox not in told or told[inbox] is not jobs[job_id]:
                        _replace(inbox, jobs[job_id])
                told = {inbox: jobs[job_id] for inbox, job_id in followers.items()}

    def _look(self, job_ids: set[str]) -> dict[str, Job | None]:
        marks = self._store.jobs.change_marks(job_ids)
        self._known = {job_id: self._latest(job_id, marks.get(job_id)) for job_id in job_ids}
        return {job_id: job for job_id, (_, job) in self._known.items()}

    def _latest(self, job_id: str, mark: object) -> tuple[object, Job | None]:
        known = self._known.get(job_id)
        if known and known[0] == mark:
            return known
        try:
            return mark, self._store.jobs.get(job_id)
        except NotFound:
            return mark, None


_watches: dict[Store, _Watch] = {}


async def follow_job(
    store: Store, job: Job, quiet_seconds: float
) -> AsyncGenerator[Job | None, None]:
    """The job as it is, then at each change until it ends; and None after each quiet spell."""
    yield job
    inbox = _Inbox()
    watch = _watches[store] = _watches.get(store) or _Watch(store)
    watch.followers[inbox] = job.id
    try:
        while job.state in ACTIVE and not watch.task.done():
            try:
                latest = await asyncio.wait_for(inbox.get(), quiet_seconds)
            except TimeoutError:
                yield None
                continue
            if latest is None:
                return
            if latest != job:
                yield (job := latest)
    finally:
        del watch.followers[inbox]
        if not watch.followers:
            _watches.pop(store).task.cancel()


def _replace(inbox: _Inbox, job: Job | None) -> None:
    """A slow follower needs only the latest."""
    if not inbox.empty():
        inbox.get_nowait()
    inbox.put_nowait(job)
