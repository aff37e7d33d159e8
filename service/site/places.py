"""Places in a site → the arrays that its Gaussian process reads.

Tests come with index tests, and most of the ground does not. If the model's errors at tests were
added to its answers from the log alone, the two would not match. So what each group of index tests
adds to the model's answer is carried from the samples that have it to the places that lack it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from optim.arrays import Flags, Floats, Integers
from service.model.inputs import COLUMNS
from service.site.covariance import Points
from service.site.layout import Layout, Spot
from service.site.observations import Step
from service.site.prior import Prior
from service.site.soils import COHESIVE
from service.soil.quantities import CONSISTENCY, INPUTS, MOISTURE, SPT_N

# In the order in which samples usually have them
_STAGES = (("consistency",), ("spt",), ("moisture",), ("limits", "grading"), ("density",))
_FROM_THE_LOG = 2  # stages
# An input, what is added before its logarithm, and a usual difference within a site
_FEATURES = ((MOISTURE, 0.0, 0.4), ("liquid_limit_pct", 0.0, 0.4), (SPT_N, 1.0, 0.7))
_CONSISTENCY_STEP, _DENSITY_EFFECT, _DEPTH_STEP = 1.2, 0.25, 0.7
_FARTHEST = 3.0  # of those differences: no local weight is carried further
# A judgement: too few tests of these soils are open to measure it.
_SPREADS = {"peat": 1.4, "fill": 1.3, "rubble": 1.3}
# The model does not read the word "peat", so peat that no one has dried is given this.
PEAT_MOISTURE_PCT, _PEAT_UNKNOWN = 400.0, 0.8
_USUAL_DEPTH_M = 4.0
_MOST_DONORS, _ROWS_AT_ONCE = 800, 512


@dataclass(frozen=True, slots=True)
class _Known:
    """Columns: what each stage adds to ln(value); then the features; NaN where not measured."""

    table: Floats
    mean: Floats
    deviation: Floats
    stratum: Integers
    group: Integers  # places that may lend to each other: a stratum's peat, or the rest of it
    borehole: Integers
    depth: Floats

    @property
    def lacking(self) -> Flags:
        """The stages to carry in. Index tests already say much of what the log would."""
        gaps: Flags = np.isnan(self.table[:, : len(_STAGES)])
        gaps[:, :_FROM_THE_LOG] &= gaps[:, [_FROM_THE_LOG]]
        return gaps


class Describer:
    def __init__(
        self, layout: Layout, ground: Sequence[Spot], prior: Prior, usual_deviation: float
    ) -> None:
        """Trends and weights turn about the middle of `ground`. `usual_deviation` is the error of
        the models for which the site's constants were fitted."""
        self._prior = prior
        self.numbers = {name: number for number, name in enumerate(layout.strata)}
        self.strata = len(self.numbers) + 1  # the last is any that the site does not have
        self._spread = max(prior.usual_deviation / usual_deviation, 1.0)
        self._loose = {spot.key: -1 - row for row, spot in enumerate(layout.spots)}
        self._lone = -len(layout.spots)
        self._unsound = {spot.key for spot in layout.spots if not prior.is_sound(spot.sample)}
        donors = [spot for spot in layout.spots if spot.behaviour in COHESIVE]
        self._weighed_peat = [
            self.numbers[spot.stratum]
            for spot in donors
            if spot.behaviour == "peat" and MOISTURE in spot.sample.values
        ]
        self._own = self._read(donors + [spot for spot in ground if not spot.key])
        known = self._read(ground)
        features = _features(self._filled(known)[0], known.depth)
        usual = np.append(np.full(features.shape[1] - 1, np.nan), np.log1p(_USUAL_DEPTH_M))
        self._middle = _middle(features, usual / _DEPTH_STEP)
        self._middles = np.array(
            [_middle(features[known.stratum == each], self._middle) for each in range(self.strata)]
        )

    def describe(self, spots: Sequence[Spot], steps: Sequence[Step] | None = None) -> Points:
        known = self._read(spots, steps)
        filled, scatter, donors = self._filled(known)
        carried = np.nan_to_num(filled[:, : len(_STAGES)]) * known.lacking
        features, middles = _features(filled, known.depth), self._middles[known.stratum]
        features = np.where(np.isnan(features), middles, features)
        about_site, about_stratum = (
            np.nan_to_num(features - each).clip(-_FARTHEST, _FARTHEST)
            for each in (self._middle, middles)
        )
        # Half of what lacking inputs hide is shared by the stratum, until its samples reveal it.
        hidden = np.maximum(known.deviation**2 - self._prior.usual_deviation**2, 0) / 2
        return Points(
            mean=known.mean + carried.sum(axis=1),
            kind=np.zeros(len(spots), dtype=np.int64),
            stratum=known.stratum,
            borehole=known.borehole,
            east=_numbers([spot.placed("easting_m") for spot in spots]),
            north=_numbers([spot.placed("northing_m") for spot in spots]),
            depth=np.expm1(features[:, -1] * _DEPTH_STEP),
            site_depth=about_site[:, -1],
            stratum_depth=about_stratum[:, -1],
            logged=about_site[:, -2],
            blows=about_site[:, -3],
            index=about_site[:, :-3],
            within=about_stratum[:, :-1],
            spread=self._spread * _numbers([_SPREADS.get(spot.behaviour, 1) for spot in spots]),
            unknown=np.sqrt(hidden / (1 + donors)),
            own=(2 * hidden + donors * scatter) / (2 + donors),
        )

    def _read(self, spots: Sequence[Spot], steps: Sequence[Step] | None = None) -> _Known:
        inputs = self._prior.inputs([spot.sample for spot in spots])
        columns = [[COLUMNS[n] for n, q in INPUTS.items() if q.group in each] for each in _STAGES]
        # Index tests that cannot be right say nothing, though the sample's other tests may.
        is_unsound = np.array([spot.key in self._unsound for spot in spots], dtype=bool)
        inputs[np.ix_(is_unsound, [column for each in columns for column in each])] = np.nan
        strata = np.array([self.numbers.get(e.stratum, self.strata - 1) for e in spots], np.int64)
        is_peat = np.array([spot.behaviour == "peat" for spot in spots], dtype=bool)
        is_assumed = is_peat & ~np.isin(strata, self._weighed_peat)
        is_assumed &= np.isnan(inputs[:, COLUMNS[MOISTURE]])
        inputs[is_assumed, COLUMNS[MOISTURE]] = PEAT_MOISTURE_PCT
        mean, deviation = self._prior.estimate(inputs)
        table = np.full((len(spots), len(_STAGES)), np.nan)
        fewer, after = inputs.copy(), mean.copy()
        for stage in reversed(range(len(_STAGES))):
            rows = ~np.isnan(fewer[:, columns[stage]]).all(axis=1)
            fewer[:, columns[stage]] = np.nan
            before = self._prior.estimate(fewer[rows])[0]
            table[rows, stage], after[rows] = after[rows] - before, before
        features = [
            np.log(inputs[:, COLUMNS[name]] + shift) / step for name, shift, step in _FEATURES
        ]
        return _Known(
            np.column_stack(
                [table, *features, inputs[:, COLUMNS[CONSISTENCY]] / _CONSISTENCY_STEP]
            ),
            mean if steps is None else self._prior.estimate(inputs, steps)[0],
            np.hypot(deviation, _PEAT_UNKNOWN * is_assumed),
            strata,
            2 * strata + is_peat,
            self._boreholes(spots),
            inputs[:, COLUMNS["depth_m"]],
        )

    def _boreholes(self, spots: Sequence[Spot]) -> Integers:
        numbers = [
            spot.log.number if spot.log else self._loose.get(spot.key, self._lone - 1 - row)
            for row, spot in enumerate(spots)
        ]
        return np.array(numbers, dtype=np.int64)

    def _filled(self, known: _Known) -> tuple[Floats, Floats, Floats]:
        """The table with gaps filled from the stratum's samples; the variance that this leaves; and
        how many samples could fill a place's first gap in the index tests."""
        own, stages = self._own, len(_STAGES)
        gaps, lacking, filled = np.isnan(known.table), known.lacking, known.table.copy()
        scatter, donors = np.zeros((2, len(filled)))
        for group in np.intersect1d(known.group, own.group):
            rows, near = (np.flatnonzero(each.group == group) for each in (known, own))
            near = near[:: -(-len(near) // _MOST_DONORS)]
            has, values = ~np.isnan(own.table[near]), np.nan_to_num(own.table[near])
            counts = has.sum(axis=0)
            for part in np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE)):
                weights = _nearness(known, part, own, near)
                with np.errstate(invalid="ignore"):
                    means, squares = (weights @ v / (weights @ has) for v in (values, values**2))
                left = np.nan_to_num(squares - means**2).clip(0)[:, :stages]
                means[:, :stages] *= (counts / (counts + 0.5))[:stages]
                filled[part] = np.where(gaps[part], means, filled[part])
                scatter[part] = (left * lacking[part]).sum(axis=1)
            untested = lacking[rows, _FROM_THE_LOG:]
            donors[rows] = counts[_FROM_THE_LOG + untested.argmax(axis=1)] * untested.any(axis=1)
        return filled, scatter, donors


def _features(table: Floats, depth: Floats) -> Floats:
    """What the density adds, moisture, liquid limit, N, consistency and depth."""
    density = table[:, len(_STAGES) - 1] / _DENSITY_EFFECT
    return np.column_stack([density, table[:, len(_STAGES) :], np.log1p(depth) / _DEPTH_STEP])


def _nearness(known: _Known, rows: Integers, own: _Known, near: Integers) -> Floats:
    apart = np.nan_to_num(np.abs(known.depth[rows, None] - own.depth[near]), nan=np.inf)
    fading = np.exp(apart / -3)
    is_beside = known.borehole[rows, None] == own.borehole[near]
    weights: Floats = 0.05 + fading + 20 * is_beside * fading**2
    return weights


def _middle(columns: Floats, otherwise: Floats) -> Floats:
    counts = (~np.isnan(columns)).sum(axis=0)
    return np.where(counts, np.nansum(columns, axis=0) / np.maximum(counts, 1), otherwise)


def _numbers(values: Sequence[float | None]) -> Floats:
    return np.array(values, dtype=np.float64)
