"""AGS import: speed against python-ags4, and growth with the size of the file.

    python -m benchmarks.intake

Speed: the real AGS4 files that python-ags4 accepts, read from disk by each side in turn. CPU time,
each file's best of five passes. Soilcast's caches are emptied before each pass, so that it never
meets a file twice. The two do different work: python-ags4 turns every group into a table of text;
Soilcast parses the groups that it needs, reads each description, and converts, joins and checks.

Growth: the largest file of each version, and ten copies of it with their holes renamed, so that
the samples grow with the bytes. CPU time is the best of three. Memory is the peak that tracemalloc
sees in a further run, without the upload itself.
"""

import gc
import re
import sys
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import version as version_of
from pathlib import Path

from python_ags4 import AGS4

from benchmarks.harness import data_dir, machine, print_table
from service.errors import InvalidInput
from service.intake.ags.syntax import ags_version, normalise_lines
from service.intake.decoding import decode
from service.intake.importer import import_files
from service.intake.options import Upload

PASSES = 5
# The start of a data row's first value, which is its hole.
ROW_START = {4: re.compile(r'\n"DATA","'), 3: re.compile(r'(?<!,)\n"(?![*<])')}


def samples(source: Path | bytes) -> int:
    content = source.read_bytes() if isinstance(source, Path) else source
    with suppress(InvalidInput):  # a file of logs alone is read to its end, and then refused
        return len(import_files([Upload("site.ags", content)]).investigation.samples)
    return 0


def forget() -> None:
    modules = [module for name, module in sys.modules.items() if name.startswith("service.")]
    for value in (value for module in modules for value in vars(module).values()):
        if hasattr(value, "cache_clear"):
            value.cache_clear()


def seconds(read: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    read()
    return time.process_time() - start


def accepted(path: Path) -> bool:
    with suppress(AGS4.AGS4Error):
        return bool(AGS4.AGS4_to_dataframe(path))
    return False


def compare(paths: list[Path]) -> None:
    peer = dict.fromkeys(filter(accepted, paths), float("inf"))
    ours = dict(peer)
    for _ in range(PASSES):
        forget()
        for path in peer:
            peer[path] = min(peer[path], seconds(partial(AGS4.AGS4_to_dataframe, path)))
            ours[path] = min(ours[path], seconds(partial(samples, path)))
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
            [label, f"{megabytes:.2f}", f"{theirs:.0f}", f"{mine:.0f}", f"{theirs / mine:.2f}×"]
        )
    rival = f"python-ags4 {version_of('python-ags4')} (ms)"
    print_table(["AGS4 files", "MB", rival, "Soilcast (ms)", "Speed-up"], rows)


def cold_seconds(content: bytes) -> float:
    forget()
    return seconds(partial(samples, content))


def growth(text: str, version: int) -> None:
    rows = []
    for copies in (1, 10):
        renamed = (ROW_START[version].sub(rf"\g<0>{copy}-", text) for copy in range(copies))
        content = "".join(renamed).encode()
        megabytes, elapsed = len(content) / 1e6, min(cold_seconds(content) for _ in range(3))
        forget()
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
