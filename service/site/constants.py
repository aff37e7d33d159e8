"""What is assumed of a site before its tests are seen. `benchmarks/site_constants.py` fits it."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

FILE = Path(__file__).with_name("constants.json")


class Constants(BaseModel, frozen=True):
    """Standard deviations of ln(value)."""

    model: float  # the error, at a new site, of the model that these were fitted for
    selection: float  # not a deviation: see `StratumBelief`
    terms: dict[str, float]  # see covariance.py
    scatter: dict[str, float]  # of one result, by kind of test

    def variance(self, shape: str) -> float:
        """Of one shape, among reference tests."""
        return sum(self.terms.get(f"{shape}.{reach}", 0) ** 2 for reach in ("all", "tests"))


CONSTANTS_BY_TARGET = TypeAdapter(dict[str, Constants])


@cache
def shipped_constants() -> dict[str, Constants]:
    return CONSTANTS_BY_TARGET.validate_json(FILE.read_bytes())


def constants_for(target: str) -> Constants:
    """A target that has none of its own borrows those of compressibility."""
    return shipped_constants().get(target, shipped_constants()["compression-coefficient"])
