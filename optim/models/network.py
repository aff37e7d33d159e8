"""A network of one tanh layer with a linear path around it, in float64."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from optim.arrays import Floats


@dataclass(frozen=True, eq=False)
class Network:
    """y = output_weights · tanh(hidden_weights x + hidden_bias) + linear_weights · x + bias."""

    hidden_weights: Floats  # (H, d)
    hidden_bias: Floats  # (H,)
    output_weights: Floats  # (H,)
    output_bias: float
    linear_weights: Floats  # (d,)

    def predict(self, X: Floats) -> Floats:
        hidden = X @ self.hidden_weights.T
        hidden += self.hidden_bias
        np.tanh(hidden, out=hidden)
        return hidden @ self.output_weights + X @ self.linear_weights + self.output_bias


def average_networks(networks: Sequence[Network]) -> Network:
    """One wide network that predicts the mean of them all."""
    return Network(
        np.concatenate([each.hidden_weights for each in networks]),
        np.concatenate([each.hidden_bias for each in networks]),
        np.concatenate([each.output_weights for each in networks]) / len(networks),
        float(np.mean([each.output_bias for each in networks])),
        np.mean([each.linear_weights for each in networks], axis=0),
    )
