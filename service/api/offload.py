"""Reads files, fits sites and draws reports in other processes, so that none stalls predictions."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, TypeVarTuple

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from service import limits
from service.api.allowance import Allowance
from service.api.helper import Helper
from service.errors import Problem, Unavailable

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_PROCESSES = 2


class Helpers:
    def __init__(self) -> None:
        self._idle: list[Helper] = []
        self._turn = asyncio.Semaphore(_PROCESSES)
        self._waiting = Allowance(limits.OFFLOADED_REQUESTS, "files, sites and reports")

    async def run(
        self, project: str | None, work: Callable[..., Result], arguments: tuple[Any, ...]
    ) -> Result:
        """Cancelling it kills the work."""
        with self._waiting.hold(project):
            async with self._turn:
                return await self._call(work, arguments)

    def close(self) -> None:
        for helper in self._idle:
            helper.kill()

    async def _call(self, work: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        self._idle = [helper for helper in self._idle if helper.is_alive()]
        helper = self._idle.pop() if self._idle else Helper()
        try:
            result: Result = await asyncio.to_thread(helper.call, work, arguments)
        except BaseException as error:
            if isinstance(error, Problem) and not isinstance(error, Unavailable):
                self._idle.append(helper)
            else:  # it is still at work, or may hold open the files that filled the disk
                helper.kill()
            raise
        self._idle.append(helper)
        return result


@dataclass(slots=True)
class Offload:
    """The helpers, for one request whose body has been read."""

    helpers: Helpers
    project: str | None
    receive: Receive

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """If the caller leaves, the work stops and ClientDisconnect ends the route."""
        working = asyncio.create_task(self.helpers.run(self.project, work, arguments))
        leaving = asyncio.create_task(self._caller_leaves())
        try:
            await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
            if leaving.done():
                raise ClientDisconnect
            return working.result()
        finally:
            working.cancel()
            leaving.cancel()
            del working  # its exception's traceback holds this frame, and with it the files

    async def _caller_leaves(self) -> None:
        while (await self.receive())["type"] != "http.disconnect":
            pass
