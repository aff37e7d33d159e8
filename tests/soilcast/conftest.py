import subprocess
import sys

import pytest

from soilcast.cli import main


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `soilcast` in this process, which spares a start. Answers as `subprocess.run` does."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["soilcast", *map(str, arguments)])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it
        with pytest.raises(SystemExit) as ended:
            main()
        output, errors = capsys.readouterr()
        if isinstance(ended.value.code, str):
            return subprocess.CompletedProcess(arguments, 1, output, errors + ended.value.code)
        return subprocess.CompletedProcess(arguments, ended.value.code, output, errors)

    return run
