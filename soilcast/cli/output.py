"""A command's output file appears whole or not at all, and a failure leaves the old one alone."""

import errno
import os
import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from service.errors import InvalidInput

# Windows sends SIGBREAK when its console is closed.
_STOPS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """Writes beside `path`, then takes its place. `mode` is that of a file that is new."""
    with file_errors(path), tidy_stop():
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            with path.open("wb") as stream:
                yield stream
        else:
            with _draft_of(path.resolve(), mode) as file:
                yield file


@contextmanager
def _draft_of(path: Path, mode: int) -> Iterator[BinaryIO]:
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    draft = path.with_name(f".soilcast-{secrets.token_hex(4)}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())  # some file systems tell of a full disk only now
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """A failed write carries no file name of its own."""
    try:
        yield
    except OSError as error:
        message = f"{path}: {error.strerror or error}."
        if isinstance(error, PermissionError) and os.name == "nt":
            message += " Close it, if it is open in another program."
        raise InvalidInput("file_error", message) from None


@contextmanager
def tidy_stop() -> Iterator[None]:
    """A request to stop unwinds as Ctrl-C does, so that temporary files are removed."""
    can_handle = threading.current_thread() is threading.main_thread()
    fatal = [stop for stop in _STOPS if can_handle and signal.getsignal(stop) == signal.SIG_DFL]
    for stop in fatal:
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for stop in fatal:
            signal.signal(stop, signal.SIG_DFL)
