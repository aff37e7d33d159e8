"""The parts that an equation sums. A new kind is a file here and an entry in `COMPONENTS`."""

from typing import TYPE_CHECKING, Annotated, Union

from pydantic import Field

from service.model.components.component import Component
from service.model.components.fuzzy import FuzzyComponent
from service.model.components.linear import LinearComponent
from service.model.components.network import NetworkComponent

__all__ = ["AnyComponent", "Component", "FuzzyComponent", "LinearComponent", "NetworkComponent"]

COMPONENTS = (LinearComponent, NetworkComponent, FuzzyComponent)

if TYPE_CHECKING:
    AnyComponent = Component
else:
    AnyComponent = Annotated[Union[COMPONENTS], Field(discriminator="kind")]  # noqa: UP007
