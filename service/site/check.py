"""The site's own check: each borehole's tests, predicted without them, against two rivals."""

import numpy as np
from scipy.special import ndtri, stdtrit

from optim.arrays import Flags, Floats, Integers
from service.site.measurements import OTHER_STEP
from service.site.model import SiteModel
from service.site.points import REFERENCE, SPT_KIND
from service.site.results import CheckScore, SiteCheck

COVERAGE = 0.9
FEWEST_TESTS = 5
_FEWEST_TO_BE_SURE = 20
_TIE = 0.95  # an error that is not this much of a rival's is no win
_LOW_COVERAGE = 0.8
# Up to this much work (boreholes × results³) all is fitted anew without each borehole.
_REFIT_WORK = 3e8


def own_check(model: SiteModel) -> SiteCheck:
    scored = _scored(model)
    boreholes = model.points.borehole
    groups = np.unique(boreholes[scored])
    counts = {"tests": int(scored.sum()), "boreholes": len(groups)}
    if counts["tests"] < FEWEST_TESTS or len(groups) < 2:
        verdict = (
            f"The site model could not be checked here: that takes {FEWEST_TESTS} tests of one "
            "kind, from two boreholes or more."
        )
        scores = dict.fromkeys(("site_model", "model_alone", "stratum_mean"))
        return SiteCheck(**counts, **scores, wins=None, verdict=verdict)

    errors, variances = _left_out(model, scored, groups)
    level = (1 + COVERAGE) / 2
    freedom = model.freedom[model.points.stratum[scored]]
    site = _score(errors, stdtrit(freedom, level) * np.sqrt(variances))
    tests = [model.used[row] for row in np.flatnonzero(scored)]
    logs = np.log([each.value for each in tests])
    inputs = model.prior.inputs([each.spot.sample for each in tests])
    means, deviations = model.prior.estimate(inputs, [each.step for each in tests])
    alone = _score(logs - means - model.prior.offset(tests[0].kind), ndtri(level) * deviations)
    plain = _score(*stratum_mean_errors(logs, model.points.stratum[scored], boreholes[scored]))
    wins = site.rmse_ln < _TIE * min(alone.rmse_ln, plain.rmse_ln)
    return SiteCheck(
        **counts,
        site_model=site,
        model_alone=alone,
        stratum_mean=plain,
        wins=wins,
        verdict=_verdict(site, alone, plain, len(tests)),
    )


def stratum_mean_errors(
    logs: Floats, strata: Integers, boreholes: Integers
) -> tuple[Floats, Floats]:
    """Against the stratum's tests in other boreholes, or else the site's; and the half-widths."""
    errors, widths = np.zeros((2, len(logs)))
    for row, (stratum, borehole) in enumerate(zip(strata, boreholes, strict=True)):
        elsewhere = boreholes != borehole
        others = logs[elsewhere & (strata == stratum)]
        others = others if len(others) else logs[elsewhere]
        errors[row], count = logs[row] - others.mean(), len(others)
        widths[row] = np.nan
        if count > 1:
            quantile = stdtrit(count - 1, (1 + COVERAGE) / 2)
            widths[row] = quantile * others.std(ddof=1) * np.sqrt(1 + 1 / count)
    return errors, widths


def _scored(model: SiteModel) -> Flags:
    """The reference tests or, if they are too few, the most usual kind. Wild ones count."""
    is_usual_step = np.array([each.kind != OTHER_STEP for each in model.used], dtype=bool)
    kinds = np.where(is_usual_step, model.points.kind, SPT_KIND)
    counts = np.bincount(kinds[kinds != SPT_KIND], minlength=1)
    scored: Flags = kinds == (REFERENCE if counts[REFERENCE] >= FEWEST_TESTS else counts.argmax())
    return scored


def _left_out(model: SiteModel, scored: Flags, groups: Integers) -> tuple[Floats, Floats]:
    """A borehole loses its tests of every kind. It keeps its log and SPTs, as untested ones do."""
    points, count = model.points, len(model.used)
    refits = len(groups) * count**3 <= _REFIT_WORK and not points.kind[scored].any()
    errors, variances = np.zeros((2, count))
    for borehole in groups:
        is_out = (points.borehole == borehole) & (points.kind != SPT_KIND)
        rows = np.flatnonzero(is_out)
        if refits:
            estimate = model.knowing(~is_out).estimate(points[rows])
            errors[rows] = model.evidence.errors[rows] + points.mean[rows] - estimate.mean
            variances[rows] = estimate.variance
        else:
            errors[rows], variances[rows] = model.process.left_out(rows)
    return errors[scored], variances[scored]


def _score(errors: Floats, widths: Floats) -> CheckScore:
    known = ~np.isnan(widths)
    coverage = float(np.mean(np.abs(errors[known]) <= widths[known])) if known.any() else None
    return CheckScore(rmse_ln=float(np.sqrt(np.mean(errors**2))), coverage=coverage)


def _verdict(site: CheckScore, alone: CheckScore, plain: CheckScore, tests: int) -> str:
    rivals = {"the model without the site": alone, "the mean of the stratum's other tests": plain}
    better = [name for name, score in rivals.items() if _TIE * score.rmse_ln <= site.rmse_ln]
    factor = f"It typically missed by a factor of {np.exp(site.rmse_ln):.2f}"
    if better:
        verdict = (
            f"The site model does not win here: {' and '.join(better)} predicted unseen boreholes "
            f"about as well, or better. {factor}. Give weight to the bounds from the tests alone."
        )
    else:
        verdict = (
            f"The site model predicted unseen boreholes better than {' and than '.join(rivals)}. "
            f"{factor}."
        )
    if (site.coverage or 0) < _LOW_COVERAGE:
        verdict += (
            f" Its 90% intervals held only {site.coverage:.0%} of the tests: they are narrow."
        )
    if tests < _FEWEST_TO_BE_SURE:
        verdict += f" With {tests} tests, chance could reverse this comparison."
    return verdict
