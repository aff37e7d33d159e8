"""Soil type and consistency from real logs' descriptions, against model-made labels.

    python -m benchmarks.descriptions

The 300 descriptions were drawn at random (seed 11) from the distinct GEOL_DESC texts of the real
files, set aside while the parser was written, and labelled by a language model before it saw the
parser's output. Of a long text it saw the first 150 and the last 45 characters.
descriptions-labels.csv holds each label under a hash of its text, and no text.
"""

import csv
import hashlib
from pathlib import Path

from benchmarks.harness import data_dir, print_table
from service.intake.ags.syntax import ags_version, normalise_lines, read_groups
from service.intake.decoding import decode
from service.intake.journal import Journal
from service.soil.descriptions import logged_consistency, principal_soil

LABELS = Path(__file__).with_name("descriptions-labels.csv")
READERS = {"soil_type": principal_soil, "consistency": logged_consistency}


def digest(text: str) -> str:
    """Of the letters alone, so that it holds however the file's bytes are decoded."""
    letters = "".join(letter for letter in text if letter.isascii() and letter.isalnum())
    return hashlib.sha256(letters.encode()).hexdigest()[:12]


def real_descriptions(folder: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    for path in sorted((folder / "ags").iterdir()):
        text = normalise_lines(decode(path.read_bytes(), None)[0])
        for group in read_groups(text, ags_version(text) or 4, Journal().open(path.name)):
            if group.name == "GEOL" and "GEOL_DESC" in group.headings:
                texts = group.column(group.headings.index("GEOL_DESC"))
                found |= {digest(description): description for description in set(texts)}
    return found


def mistakes(folder: Path) -> dict[str, list[tuple[str, str, str]]]:
    """By field: each text that is not read as it was labelled, its label and its reading."""
    texts = real_descriptions(folder)
    with LABELS.open(newline="") as file:
        labelled = [(texts[row["digest"]], row) for row in csv.DictReader(file)]
    return {
        name: [
            (text, row[name], read(text) or "")
            for text, row in labelled
            if (read(text) or "") != row[name]
        ]
        for name, read in READERS.items()
    }


def main() -> None:
    wrong = mistakes(data_dir())
    total = len(LABELS.read_text().splitlines()) - 1
    rows = [[name, total, total - len(found)] for name, found in wrong.items()]
    print_table(["Field", "Descriptions", "As labelled"], rows)
    for name, found in wrong.items():
        for text, label, reading in found:
            print(f"{name}: labelled {label or 'none'}, read {reading or 'none'}: {text[:160]}")


if __name__ == "__main__":
    main()
