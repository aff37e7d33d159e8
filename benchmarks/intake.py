"""AGS import: speed against python-ags4, and growth with the size of the file.

    python -m benchmarks.intake

Speed: the real AGS4 files that python-ags4 accepts, read from disk by each side in a process of
its own, with imports done beforehand. CPU time, best of five for each file. The two do different
work: python-ags4 turns every group into a table of text; Soilcast parses the 16 groups that it
needs, and also converts, joins, checks and reports.

Growth: the largest file of each version, repeated up to ten times with its holes renamed, so that
the samples grow with the bytes. CPU time is the best of three. Memory is the peak that tracemalloc
sees in a further run, without the upload itself.
"""

import gc
import json
import re
import subprocess
import time
import tracemalloc
from contextlib import suppress
from pathlib import Path

from benchmarks.harness import data_dir, machine, peer_python, print_table
from service.errors import InvalidInput
from service.intake.ags.syntax import ags_version, normalise_lines
from service.intake.decoding import decode
from service.intake.importer import import_files
from service.intake.options import Upload

PEER = "python-ags4==1.2.0"
RUNS = 5
PEER_SCRIPT = f"""
import json, sys, time
import pandas
from python_ags4 import AGS4

def seconds(path):
    start = time.process_time()
    AGS4.AGS4_to_dataframe(path)
    return time.process_time() - start

best = {{}}
for path in sys.argv[1:]:
    try:
        best[path] = min(seconds(path) for _ in range({RUNS}))
    except AGS4.AGS4Error:
        pass
print(json.dumps(best))
"""
# The start of a data row's first value, which is its hole.
ROW_START = {4: re.compile(r'\n"DATA","'), 3: re.compile(r'(?<!,)\n"(?![*<])')}


def samples(content: bytes) -> int:
    with suppress(InvalidInput):  # a file of logs alone is read to its end, and then refused
        return len(import_files([Upload("site.ags", content)]).records)
    return 0


def seconds(source: Path | bytes, runs: int) -> float:
    times = []
    for _ in range(runs):
        gc.collect()
        start = time.process_time()
        samples(source.read_bytes() if isinstance(source, Path) else source)
        times.append(time.process_time() - start)
    return min(times)


def compare(paths: list[Path]) -> None:
    command = [peer_python("python-ags4", PEER), "-c", PEER_SCRIPT, *paths]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    peer = {Path(name): best for name, best in json.loads(output.splitlines()[-1]).items()}
    ours = {path: seconds(path, RUNS) for path in peer}
    ratios = {path: peer[path] / ours[path] for path in peer}
    groups = {
        f"All {len(peer)} of the {len(paths)} that it accepts": list(peer),
        "The largest": [max(peer, key=lambda path: path.stat().st_size)],
        "The worst for Soilcast": [min(ratios, key=ratios.__getitem__)],
    }
    rows = []
    for label, group in groups.items():
        megabytes = sum(path.stat().st_size for path in group) / 1e6
        theirs, mine = (sum(times[path] for path in group) * 1000 for times in (peer, ours))
        rows.append(
            [label, f"{megabytes:.2f}", f"{theirs:.0f}", f"{mine:.0f}", f"{theirs / mine:.1f}×"]
        )
    print_table(["AGS4 files", "MB", f"{PEER} (ms)", "Soilcast (ms)", "Speed-up"], rows)


def growth(text: str, version: int) -> None:
    rows = []
    for copies in (1, 2, 5, 10):
        renamed = (ROW_START[version].sub(rf"\g<0>{copy}-", text) for copy in range(copies))
        content = "".join(renamed).encode()
        megabytes, elapsed = len(content) / 1e6, seconds(content, 3)
        tracemalloc.start()
        count = samples(content)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        figures = (megabytes, elapsed, elapsed / megabytes * 1000, peak, peak / megabytes)
        rows.append([f"{copies}×", count, *(f"{figure:.3g}" for figure in figures)])
    header = ["Samples", "MB", "CPU (s)", "ms per MB", "Peak memory (MB)", "Memory per MB"]
    print_table([f"Largest AGS{version} file", *header], rows)


def main() -> None:
    print(machine())
    texts = {
        path: normalise_lines(decode(path.read_bytes())[0])
        for path in sorted((data_dir() / "ags").iterdir())
    }
    versions = {path: ags_version(text) for path, text in texts.items()}
    compare([path for path in texts if versions[path] == 4])
    for version in (3, 4):
        growth(max((texts[path] for path in texts if versions[path] == version), key=len), version)


if __name__ == "__main__":
    main()
