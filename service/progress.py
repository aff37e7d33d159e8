"""How long work tells its caller where it stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    """`fraction` runs from 0 to 1; `curve` is the best fitness so far, by iteration."""

    fraction: float
    stage: str
    curve: Sequence[float] = ()


# The callback cancels the work by raising.
OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """For callers that neither watch nor cancel."""
