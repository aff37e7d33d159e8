"""What a formula calls a model's inputs."""

from service.model.equation import Equation
from service.soil.quantities import INPUTS


def variables(equation: Equation) -> dict[str, str]:
    """Input → variable. A user's own name could be any text, so it gets a number."""
    own = {name: f"own_input_{i}" for i, name in enumerate(equation.extra_inputs, 1)}
    return {name: name for name in INPUTS} | own
