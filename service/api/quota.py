"""A bound on work in progress, so that no one project can take all the room."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from service.errors import Busy


class ProjectQuota:
    """Each project may hold `share`, and all together twice that. For the event loop only."""

    def __init__(self, share: int, what: str) -> None:
        self._share = share
        self._what = what
        self._held: Counter[str | None] = Counter()

    @contextmanager
    def hold(self, project: str | None, amount: int = 1) -> Iterator[None]:
        held = self._held
        if held[project] + amount > self._share or held.total() + amount > 2 * self._share:
            raise Busy("busy", f"Too many {self._what} are in progress. Try again shortly.")
        held[project] += amount
        try:
            yield
        finally:
            held[project] -= amount
