"""Whether the database takes writes, told within seconds even when it answers nothing at all."""

import asyncio

from starlette.concurrency import run_in_threadpool

from service import limits
from service.errors import Unavailable
from service.store import Store


class DatabaseProbe:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._asking: asyncio.Task[int | None] | None = None

    async def live_workers(self) -> int | None:
        """None if the database fails. Callers share one question, so that none piles up."""
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(run_in_threadpool(self._ask))
        done, _ = await asyncio.wait([self._asking], timeout=limits.DATABASE_PATIENCE_SECONDS)
        return done.pop().result() if done else None

    def _ask(self) -> int | None:
        try:
            self._store.ping()
            return self._store.workers.alive()
        except Unavailable:
            return None
