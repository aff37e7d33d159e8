"""One more entry in the table of targets is all that a new target needs."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import service

ENTRY = """
TARGETS["compression-index"] = Target(
    name="compression-index",
    quantity=Quantity("compression_index", "Compression index", units.RATIO, 0.005, 20, "Cc"),
    headings=("compression index", "cc"),
    default_algorithm="lca-anfis",
    paper_inputs=("moisture_content_pct", "liquid_limit_pct"),
    paper_unit="",
)
"""


def test_a_new_target_is_imported_trained_and_predicted(tmp_path):
    shutil.copytree(Path(service.__file__).parent, tmp_path / "service")
    with (tmp_path / "service/soil/targets.py").open("a", encoding="utf-8") as targets:
        targets.write(ENTRY)
    soils = np.random.default_rng(0).uniform((25, 45), (40, 80), (60, 2))
    lines = [f"{w:.1f},{liquid:.0f},{0.009 * (liquid - 10):.3f}" for w, liquid in soils]
    (tmp_path / "synthetic.csv").write_text("\n".join(["MC (%),LL,Cc", *lines]))

    def run(*arguments):
        # With -m, the copy in the current folder comes first on the import path.
        command = [sys.executable, "-m", "soilcast", *arguments, "synthetic.csv"]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    run("train", "--promote", "--iterations", "5")
    rows = list(csv.DictReader(run("predict", "--target", "compression-index").splitlines()))
    assert [float(row["predicted_compression_index"]) for row in rows] == pytest.approx(
        [float(row["Cc"]) for row in rows], rel=0.1
    )
