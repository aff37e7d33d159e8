"""Commands that keep running, and signals to them and their children."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.servers import wait_until


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Process:
    """A command that keeps running, with its output appended to a file."""

    def __init__(self, command, env, log_file):
        self.command, self.env, self.log_file = list(command), env, Path(log_file)
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return self.log_file.read_text()

    def start(self):
        self.log_file.parent.mkdir(parents=True, exist_ok=True)
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=self.env,
                cwd=self.log_file.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        return self

    def family(self):
        """The process and all its descendants."""
        if self.process is None or self.process.poll() is not None:
            return []
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def stop(self):
        family = self.family()
        if family:
            self.process.send_signal(signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(30)
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            self.process.wait()

    def restart(self):
        self.stop()
        return self.start()


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def end(process, number, group=False):
    """Signals a command, as Ctrl-C does with `group`, and sees that it leaves nothing behind."""
    family = process.family()
    (os.killpg if group else os.kill)(process.process.pid, number)
    try:
        process.process.wait(60)
        wait_until(lambda: not any(map(is_running, family)), "every child to end", timeout=60)
    finally:
        signal_all(family, signal.SIGKILL)


@contextmanager
def frozen(processes):
    signal_all(processes, signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(processes, signal.SIGCONT)
