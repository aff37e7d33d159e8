"""A process that does one piece of work at a time, and can be killed at any moment.

The standard library's pools will not do: if a process is killed while its arguments are on their
way, they keep those for ever.
"""

import multiprocessing
import shutil
import signal
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from service.errors import InvalidInput, Problem, Unavailable, out_of_space
from service.workflows.children import follow_parent


class ChildProcess:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()
        self._ready = False

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def kill(self) -> None:
        self._process.kill()

    def call(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        """Blocks. Whatever the work leaves in its temporary folder goes, however it ends."""
        with tempfile.TemporaryDirectory(prefix="soilcast-", ignore_cleanup_errors=True) as folder:
            try:
                self._ready = self._ready or self._pipe.recv()
                self._pipe.send((work, arguments, folder))
                result, failure = self._pipe.recv()
            except (EOFError, OSError):
                raise self._cause_of_death() from None
        if failure:
            raise failure
        return result

    def _cause_of_death(self) -> Problem:
        self._process.kill()
        self._process.join()
        if self._ready and self._process.exitcode != -signal.SIGTERM:
            return _stopped_abruptly()
        return Unavailable("interrupted", "The work was interrupted. Try again.")


def _stopped_abruptly() -> Problem:
    message = "The work stopped abruptly: the input is damaged, or too large for the memory."
    return InvalidInput("unreadable_file", message)


def _serve(pipe: Any) -> None:
    folders: list[str] = []

    def remove_folders() -> None:
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)

    follow_parent(remove_folders)
    with suppress(EOFError, BrokenPipeError):
        pipe.send(True)
        while True:
            pipe.send(_outcome(folders, *pipe.recv()))


def _outcome(
    folders: list[str], work: Callable[..., Any], arguments: tuple[Any, ...], folder: str
) -> tuple[Any, Exception | None]:
    folders[:] = [folder]
    tempfile.tempdir = folder
    try:
        return work(*arguments), None
    except Problem as problem:
        return None, problem.with_traceback(None)
    except MemoryError:
        return None, _stopped_abruptly()
    except Exception as error:
        return None, out_of_space(error) or RuntimeError(traceback.format_exc())
