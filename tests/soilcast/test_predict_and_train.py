import csv
import io
import json
import os
import re
import resource
import subprocess
import sys

import openpyxl
import pytest

from service.export.delimited import records_to_csv
from service.soil.synthetic import synthetic_records
from tests.support.files import investigation

QUICK = ("--population", "8", "--iterations", "3", "--members", "1", "--target", "shear-strength")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("SOILCAST_")]:
        monkeypatch.delenv(name)
    (tmp_path / "site.ags").write_text(investigation())
    (tmp_path / "lab.csv").write_bytes(records_to_csv(synthetic_records(40)))
    (tmp_path / "bare.csv").write_text("Feuchte,Su\n25,70\n")


@pytest.fixture
def invoke(command):
    def run(*arguments, succeeds=True):
        done = command(*arguments)
        assert done.returncode == (0 if succeeds else 1), done.stderr
        return done

    return run


def model_used(done):
    return next(csv.DictReader(io.StringIO(done.stdout)))["shear_strength_model_id"]


def test_predict_needs_no_server_no_database_and_no_training_library(tmp_path):
    soilcast = [sys.executable, "-X", "importtime", "-m", "soilcast"]
    line = [*soilcast, "predict", "site.ags", "-o", "out.xlsx"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    titles = [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[1]]
    assert "Predicted shear strength (kPa)" in titles
    assert "Predicted compression coefficient (1/MPa)" in titles
    assert "3 answered, 1 refused" in done.stderr
    assert not re.search(r"\| +(numba|sklearn|scipy)\b", done.stderr)
    assert not (tmp_path / "soilcast-data").exists()


def test_predict_says_how_to_state_a_unit_and_takes_it(invoke):
    mapped = ("predict", "bare.csv", "--mapping", "Feuchte=moisture_content_pct")
    assert '--units "Su=kPa"' in invoke(*mapped, succeeds=False).stderr
    assert model_used(invoke(*mapped, "--units", "Su=kPa")).startswith("starter-")


def test_predict_says_first_what_it_did_not_read_and_names_unused_columns(invoke, tmp_path):
    (tmp_path / "damaged.xlsx").write_bytes(b"PK\x03\x04x")
    (tmp_path / "own.csv").write_text("w,Gs\n25,2.7\n")
    done = invoke("predict", "site.ags", "damaged.xlsx", "own.csv", "--format", "json")
    assert done.stderr.startswith("NOT READ: damaged.xlsx")
    assert "not used: own.csv: Gs" in done.stderr
    assert {row["file"] for row in json.loads(done.stdout)["results"]} == {"site.ags", "own.csv"}


def test_a_full_disk_leaves_the_old_output(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    before = set(tmp_path.iterdir())
    done = subprocess.run(
        [sys.executable, "-B", "-m", "soilcast", "predict", "lab.csv", "-o", "out.csv"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode and "out.csv: File too large" in done.stderr
    assert (tmp_path / "out.csv").read_text() == "earlier" and set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("predict", "lab.csv", "-o", "./lab.csv"), "input file"),
        (("predict", "absent.csv"), "No such file"),
        (("predict", "lab.csv", "--model", "absent"), "not a file"),
        (("predict", "lab.csv", "--data-dir", "soilcast-dta"), "holds no database"),
        (("train", "site.ags"), "at least"),
        (("train", "lab.csv", "-o", "model.json"), "--target"),
    ],
)
def test_mistakes_get_a_message_and_change_nothing(invoke, tmp_path, arguments, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in invoke(*arguments, succeeds=False).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_train_leaves_a_model_for_predict_and_promotes_only_on_request(invoke):
    done = invoke("train", "lab.csv", *QUICK, "-o", "model.json")
    assert "100%" in done.stderr
    assert "alo-ann" in done.stdout and "ridge" in done.stdout.lower()
    stored = re.search(r"Stored as (\S+)", done.stdout)[1]
    assert model_used(invoke("predict", "lab.csv")).startswith("starter-")
    by_id = invoke("predict", "lab.csv", "--model", stored)
    by_file = invoke("predict", "lab.csv", "--model", "model.json")
    assert by_file.stdout.replace(model_used(by_file), stored) == by_id.stdout

    done = invoke("train", "lab.csv", *QUICK, "--promote")
    promoted = re.search(r"Stored as (\S+)", done.stdout)[1]
    assert model_used(invoke("predict", "lab.csv")) == promoted != stored
