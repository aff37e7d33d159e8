"""How long `soilcast site` takes to write a Word chapter, against `soilcast predict` to Excel.

    python -m benchmarks.chapter

Whole commands on the largest real files, by the wall clock; each is the best of three.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import data_dir, machine, print_table

_FILES, _RUNS = 3, 3


def seconds(command: str, file: Path, output: str) -> float:
    times = []
    with TemporaryDirectory() as folder:
        line = [sys.executable, "-m", "soilcast", command, str(file), "-o", output]
        for _ in range(_RUNS):
            started = time.perf_counter()
            subprocess.run(line, cwd=folder, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    print(machine())
    rows = []
    for file in sorted((data_dir() / "ags").iterdir(), key=lambda f: -f.stat().st_size)[:_FILES]:
        predict, site = seconds("predict", file, "out.xlsx"), seconds("site", file, "out.docx")
        size = f"{file.stat().st_size / 1e6:.1f}"
        rows.append([file.name, size, f"{predict:.2f}", f"{site:.2f}", f"{site / predict:.1f}"])
    print_table(["File", "MB", "predict, s", "site, s", "Ratio"], rows)


if __name__ == "__main__":
    main()
