"""One check of a sample, as a spreadsheet formula."""

from dataclasses import dataclass

from service.model.findings import EDGE, OUTSIDE, SLIP

INVALID = SLIP + 1


@dataclass(frozen=True, slots=True)
class Check:
    message: str
    severity: str  # a formula that gives 0 if all is well


def when(condition: str, severity: int, message: str) -> Check:
    return Check(message, f"IF({condition},{severity},0)")


def graded(value: str, usual: tuple[float, float], allowed: tuple[float, float]) -> str:
    edge, outside = (f"OR({value}<{low!r},{value}>{high!r})" for low, high in (usual, allowed))
    return f"IF({outside},{OUTSIDE},IF({edge},{EDGE},0))"
