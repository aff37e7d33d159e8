"""Ties a child process, of the API or of a worker, to its parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable


def follow_parent(clean_up: Callable[[], None] = lambda: None) -> None:
    """Leaves a Ctrl-C to the parent, and ends this process however the parent ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            clean_up()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, name="parent", daemon=True).start()
