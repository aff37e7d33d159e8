"""What every kind of component does: calculate, print its equations, and fill a worksheet."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self

from optim.arrays import Floats
from service.model.bounded import Number, Strict
from service.model.notation import Cells

MOST_UNITS = 10_000  # hidden neurons or rules, over a whole ensemble

Function = Callable[[Floats], Floats]
# Gaussian memberships' centres and widths → the lines that say in words where they hold
Conditions = Callable[[Sequence[float], Sequence[float]], Iterable[str]]


class Component(Strict):
    kind: str
    weight: Number = 1.0

    @property
    def units(self) -> int:
        """Its neurons or rules, which set the cost of running it."""
        return 0

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def fits(self, features: int) -> bool:
        """Whether its tables have the shapes for so many features."""

    @classmethod
    @abstractmethod
    def functions(cls, parts: Sequence[Self]) -> list[Function]:
        """Of the scaled features. Their results sum to the parts' weighted outputs."""

    @abstractmethod
    def equations(self, number: int, conditions: Conditions) -> Iterator[str]:
        """Lines that lead from z1, z2, … to its output, which is named y and its number."""

    @abstractmethod
    def write(self, sheet: Cells, title: str, inputs: Sequence[str]) -> str:
        """Returns the formula for its output. The name `features` stands for the row of z."""
