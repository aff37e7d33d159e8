import os
import signal
import stat
import subprocess
import sys

import pytest

from service.errors import InvalidInput
from soilcast.cli.output import write_whole

WRITE = "from pathlib import Path; from soilcast.cli.output import *\n"


def run(script, file):
    command = [sys.executable, "-c", WRITE + script, str(file)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def old(tmp_path):
    (file := tmp_path / "results.csv").write_text("old")
    return file


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_stop_in_the_middle_leaves_the_old_file_and_no_other(old, stop):
    script = f"""
signal.signal(signal.SIGHUP, signal.SIG_DFL)
with whole_file(Path(sys.argv[1])) as file:
    file.write(b"new" * 10_000)
    signal.raise_signal({int(stop)})
"""
    assert run(script, old).returncode in (128 + stop, -stop)
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


def test_a_write_that_fails_names_its_file_and_leaves_the_old_one(old):
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
    result = run(limited + "write_whole(Path(sys.argv[1]), bytes(5000))", old)
    assert f"{old}: File too large." in result.stderr
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


def test_a_link_and_a_files_permissions_outlast_its_replacement(old):
    old.chmod(0o640)
    (link := old.with_name("latest.csv")).symlink_to(old)
    write_whole(link, b"new")
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", 0o640)
    assert link.is_symlink()


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"rows")
        assert reader.read() == b"rows"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r"nowhere.a\.csv: No such file"):
        write_whole(tmp_path / "nowhere" / "a.csv", b"")
