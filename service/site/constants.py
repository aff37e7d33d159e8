"""What is assumed of a site before its tests are seen. `benchmarks/site_constants.py` fits it."""

from functools import cache
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

FILE = Path(__file__).with_name("constants.json")


class Constants(BaseModel, frozen=True):
    """Standard deviations of ln(value)."""

    model: float  # the error, at a new site, of the model that these were fitted for
    terms: dict[str, float]  # see covariance.py
    scatter: dict[str, float]  # of one result, by kind of test


CONSTANTS_BY_TARGET = TypeAdapter(dict[str, Constants])


@cache
def constants_for(target: str) -> Constants:
    return CONSTANTS_BY_TARGET.validate_json(FILE.read_bytes())[target]
