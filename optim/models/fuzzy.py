"""A first-order Sugeno fuzzy system with Gaussian memberships (Jang, 1993), in float64."""

from dataclasses import dataclass

import numpy as np

from optim.arrays import Floats


@dataclass(frozen=True, eq=False)
class FuzzySystem:
    """Rule r fires with exp(-Σ (x - centres[r])² / (2 widths[r]²)) and proposes a plane."""

    centres: Floats  # (R, d)
    widths: Floats  # (R, d), positive
    slopes: Floats  # (R, d)
    intercepts: Floats  # (R,)

    def strengths(self, X: Floats) -> Floats:
        """Each rule's share of each row, (n, R). A softmax, so it holds far from every rule."""
        distances = X[:, None, :] - self.centres
        distances /= self.widths
        squared = np.einsum("nrd,nrd->nr", distances, distances)
        firing: Floats = np.exp(0.5 * (squared.min(axis=1, keepdims=True) - squared))
        firing /= firing.sum(axis=1, keepdims=True)
        return firing

    def proposals(self, X: Floats) -> Floats:
        """Each rule's plane at each row, (n, R)."""
        return X @ self.slopes.T + self.intercepts

    def predict(self, X: Floats) -> Floats:
        values: Floats = np.einsum("nr,nr->n", self.strengths(X), self.proposals(X))
        return values
