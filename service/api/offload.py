"""Reads files and draws reports in other processes, so that neither stalls predictions."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar, TypeVarTuple

from service.errors import InvalidInput

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_PROCESSES = 2


class Offload:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        # A dead process fails everything in its pool, so the innocent get a second try.
        for _ in range(2):
            pool = self._pool = self._pool or _new_pool()
            try:
                return await asyncio.wrap_future(pool.submit(work, *arguments))
            except BrokenProcessPool:
                if self._pool is pool:
                    self._pool = None
        raise InvalidInput(
            "unreadable_file",
            "The work stopped abruptly: the input is damaged, or too large for the memory.",
        )

    def close(self) -> None:
        if self._pool:
            # Nothing they do is stored yet, and waiting for a large file would delay Ctrl-C.
            for process in list(self._pool._processes.values()):
                process.kill()
            self._pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(_PROCESSES, multiprocessing.get_context("spawn"), _start_process)


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
