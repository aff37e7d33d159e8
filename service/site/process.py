"""A Gaussian process that adapts to its evidence: to the site's own scatter, to ground that is far
from the model, to wild results, and to results that are only lower bounds.

Each pass judges every result against all the others, in closed form, and refits.
"""

from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.linalg import lapack

from optim.arrays import Flags, Floats, Integers
from service.site.adaptation import Adaptation
from service.site.points import REFERENCE, SPT_KIND

PRIOR_TESTS = 10  # what the usual scatter is worth, against the local one
_PASSES = 3
# In standard deviations: where a result starts to lose weight, and where it is named
_DOUBTED, WILD = 2.5, 3.2
# A result on the cautious side may be a real weak spot: it takes this many to outvote it.
_TO_OUTVOTE = 3
# The squared distance from the model at which ground is taken as unusual: sooner if it is worse
_SURPRISE_IF_WORSE, _SURPRISE_IF_BETTER, _SURPRISE_OF_A_SLOPE = 2.0, 4.0, 4.0
_MOST_SURPRISE = 9.0
_SILENT = 1e4  # the variance of a result that says nothing


@dataclass(frozen=True, slots=True)
class Evidence:
    broad: Floats  # the two parts of the covariance
    rough: Floats
    directions: Floats  # see adaptation.py: the first is the level of all, then each stratum's
    errors: Floats  # ln(measured) − the model's
    scatter: Floats  # each result's usual variance
    own: Floats  # further variance, which the site does not rescale
    kind: Integers
    stratum: Integers
    lower_bound: Flags

    def only(self, rows: Flags) -> "Evidence":
        square = np.ix_(rows, rows)
        parts = {each.name: getattr(self, each.name) for each in fields(self)}
        return Evidence(
            **{n: v[square if n in ("broad", "rough") else rows] for n, v in parts.items()}
        )


class Process:
    def __init__(self, evidence: Evidence, strata: int, caution: int) -> None:
        """`caution` is the sign of the cautious side. Strata are numbered below `strata`."""
        self.evidence, self._caution = evidence, caution
        self._members = (evidence.stratum[:, None] == np.arange(strata)) * 1.0
        self._members[evidence.kind == SPT_KIND] = 0
        self._kind_scales = np.ones(evidence.kind.max(initial=0) + 1)  # of the scatter's variance
        self._doubt = np.zeros(len(evidence.errors))  # variance that takes weight away
        self.adaptation = Adaptation(np.zeros(evidence.directions.shape[1]), np.ones(strata))
        self.departures = np.zeros(len(evidence.errors))
        self._solve()
        for done in range(_PASSES if len(evidence.errors) else 0):
            if done:  # not before wild results have lost their say
                self._adapt_to_surprises()
            self._doubt_results()
            self._adapt_to_scatter()
            self._solve()

    @property
    def wild(self) -> Flags:
        is_doubted = (self._doubt > 0) & ~self.evidence.lower_bound
        wild: Flags = is_doubted & (np.abs(self.departures) > WILD)
        return wild

    def left_out(self, rows: Integers) -> tuple[Floats, Floats]:
        """The rows' errors when predicted without any of them, and those errors' variances."""
        spread = np.linalg.inv(self.precision[np.ix_(rows, rows)])
        return spread @ self.weights[rows], np.diag(spread) - self._doubt[rows]

    def _solve(self) -> None:
        evidence = self.evidence
        adaptation = self.adaptation
        roughness = adaptation.roughness_at(evidence.kind, evidence.stratum)
        matrix = evidence.rough * roughness
        matrix *= roughness[:, None]
        matrix += evidence.broad
        matrix += evidence.directions * adaptation.surprises @ evidence.directions.T
        scatter = evidence.scatter * roughness**2 * self._kind_scales[evidence.kind]
        noise = scatter + evidence.own + self._doubt
        matrix[np.diag_indices_from(matrix)] += noise
        self.precision = inverse(matrix)
        self.weights = self.precision @ evidence.errors
        self.residuals = noise * self.weights  # each result less the estimate at its place

    def _doubt_results(self) -> None:
        evidence, diagonal = self.evidence, np.diag(self.precision)
        variances = 1 / diagonal - self._doubt
        self.departures = self.weights / diagonal / np.sqrt(variances)
        # The fourth power makes a result's pull fall as it grows wilder.
        doubt = variances * np.maximum((self.departures / _DOUBTED) ** 4 - 1, 0)
        others = self._members @ self._members.sum(axis=0) - 1
        is_worse = (self.departures * self._caution > 0) & (evidence.kind != SPT_KIND)
        doubt[is_worse & (others < _TO_OUTVOTE)] = 0
        # A lower bound below what is expected anyway must not pull the estimate down.
        doubt[evidence.lower_bound & (self.departures < 0)] = _SILENT
        self._doubt = np.minimum(doubt, _SILENT)

    def _adapt_to_surprises(self) -> None:
        """Heavy tails: a direction that the results pull far along is given more room."""
        directions, levels = self.evidence.directions, 1 + self._members.shape[1]
        precisions = np.maximum(np.sum(directions * (self.precision @ directions), axis=0), 1e-9)
        pulls = self.weights @ directions / precisions
        thresholds = np.where(pulls * self._caution > 0, _SURPRISE_IF_WORSE, _SURPRISE_IF_BETTER)
        if pulls[0] * self._caution < 0:
            thresholds[0] = np.inf  # one very good stratum must not flatter those that are untested
        thresholds[levels:] = _SURPRISE_OF_A_SLOPE
        added = np.clip(pulls**2 / thresholds - 1 / precisions, 0, _MOST_SURPRISE)
        self.adaptation = replace(self.adaptation, surprises=self.adaptation.surprises + added)

    def _adapt_to_scatter(self) -> None:
        """The reference tests set each stratum's roughness. Other kinds set their own scatter."""
        evidence, before = self.evidence, self.adaptation.roughness**2
        # A doubted result counts as one at the threshold, so that heavy tails still widen.
        squares = np.where(self._doubt > 0, _DOUBTED**2, self.departures**2)
        counts = 1.0 * ~evidence.lower_bound
        is_reference = counts * (evidence.kind == REFERENCE)
        tests, misfit = (is_reference * each @ self._members for each in (1.0, squares))
        site = (PRIOR_TESTS + misfit @ before) / (PRIOR_TESTS + tests.sum())
        # One uniform stratum is weak evidence that the next is uniform too.
        usual = max(site, site**0.5)
        roughness = np.sqrt((PRIOR_TESTS * usual + misfit * before) / (PRIOR_TESTS + tests))
        self.adaptation = replace(self.adaptation, roughness=roughness)
        tests, misfit = (np.bincount(evidence.kind, counts * each) for each in (1.0, squares))
        self._kind_scales = (PRIOR_TESTS + misfit * self._kind_scales) / (PRIOR_TESTS + tests)
        self._kind_scales[REFERENCE] = 1


def inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix, which is overwritten."""
    if not len(matrix):
        return matrix
    factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The site's covariance is not positive definite.")
    result: Floats = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    result += np.tril(result, -1).T
    return result
