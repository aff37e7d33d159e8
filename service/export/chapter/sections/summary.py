"""The parameter tables, with what they may be used for."""

from collections.abc import Iterator

import numpy as np

from service.export.chapter.blocks import Block, Bullets, Heading, Paragraph, Table
from service.export.chapter.chapter import Chapter
from service.export.chapter.plan_plot import placed
from service.export.chapter.units import ABSENT, ChapterUnits, significant
from service.export.chapter.values import characteristic_values, mean_values, textbook_values
from service.site.parameters import Parameter
from service.site.results import ParameterResults, StratumParameters

_LONG_SITE_M = 2000
_TOO_VAGUE = "Too uncertain: test it"
_READING = (
    "The characteristic mean is for a limit state in which much of the stratum takes part, and the "
    "characteristic local value for one that a small zone can govern. Each holds for the stratum "
    "as a whole; section 3 gives the lines against depth and level."
)


def design_parameters(chapter: Chapter) -> Iterator[Block]:
    yield Heading("Design parameters")
    yield Paragraph(_READING)
    results = chapter.design_results()
    for parameter, found in results:
        yield characteristic_table(parameter, found, chapter.units)
    if untested := [p.symbol for p, found in results if not any(s.tests for s in found.strata)]:
        yield Paragraph(
            f"No test gives {' or '.join(untested)}, so there is no characteristic value of it."
        )
    yield _preliminary_table(chapter)
    if without := _without_values(chapter):
        yield Paragraph(f"These parameters do not apply to: {'; '.join(without)}.")
    yield Heading("Before using these values", 2)
    yield Bullets([*chapter.caveats(), *_findings(chapter)])


def _findings(chapter: Chapter) -> Iterator[str]:
    """What a reader of the tables alone must not miss."""
    for parameter, found in chapter.design_results():
        if found.check.wins is False:
            yield f"{parameter.symbol}: {found.check.verdict}"
    flagged = (flag.stratum for _, found in chapter.design_results() for flag in found.flags)
    if names := list(dict.fromkeys(flagged)):
        yield f"Section 3 notes evidence that disagrees, in: {'; '.join(names)}."
    places = [(hole.easting_m, hole.northing_m) for hole in placed(chapter.analysis.boreholes)]
    if places and (length := float(np.hypot(*np.ptp(np.array(places), axis=0)))) > _LONG_SITE_M:
        units = chapter.units
        yield (
            f"The site is about {significant(units.distance(length))} {units.length} "
            "across, and each value pools all of it. For one structure, split its boreholes off."
        )
    if chapter.import_notes:
        yield "Parts of the files were merged, restated or left out: see “Changes and exclusions”."


def characteristic_table(
    parameter: Parameter, found: ParameterResults, units: ChapterUnits
) -> Table:
    rows = [
        [
            stratum.name,
            str(stratum.tests),
            _mean_text(parameter, stratum, units),
            *_bounds_text(parameter, stratum, units),
        ]
        for stratum in found.strata
        if stratum.characteristic
    ]
    return Table(
        f"{parameter.label}, {units.heading(parameter)}",
        [
            *("Stratum", "Tests", "Mean (90% interval)"),
            *("Characteristic mean", "Characteristic local"),
            *("Tests alone: mean", "Tests alone: local"),
        ],
        rows,
        (24, 7, 18, 15, 15, 11, 11),
        strong_columns=(3, 4),
        note=f"Cautious values are {found.cautious_side} bounds, at 95%, and are rounded that way. "
        '"Tests alone" is the textbook bound, for comparison. It needs two tests.',
    )


def _preliminary_table(chapter: Chapter) -> Table:
    results = chapter.design_results()
    estimates = [
        {
            each.name: _mean_text(parameter, each, chapter.units)
            for each in found.strata
            if each.status == "preliminary"
        }
        for parameter, found in results
    ]
    rows = [
        [stratum.name, *(means.get(stratum.name, ABSENT) for means in estimates)]
        for stratum in chapter.analysis.strata
        if any(stratum.name in means for means in estimates)
    ]
    return Table(
        "Preliminary estimates, where a stratum has no test of its own: mean (90% interval)",
        ["Stratum", *(chapter.units.heading(parameter) for parameter, _ in results)],
        rows,
        (30, *(22 for _ in results)),
        note="These rest on logs, SPTs, index tests and other ground. They are for planning "
        "further work, and not for design.",
    )


def _without_values(chapter: Chapter) -> list[str]:
    strata = (each for _, found in chapter.design_results() for each in found.strata)
    valued = {each.name for each in strata if each.status != "not_applicable"}
    return [stratum.name for stratum in chapter.analysis.strata if stratum.name not in valued]


def _mean_text(parameter: Parameter, stratum: StratumParameters, units: ChapterUnits) -> str:
    if stratum.mean is None:
        return _TOO_VAGUE
    value, lower, upper = (units.value_text(parameter, each) for each in mean_values(stratum))
    return f"{value} ({lower} to {upper})"


def _bounds_text(
    parameter: Parameter, stratum: StratumParameters, units: ChapterUnits
) -> list[str]:
    bounds = (*characteristic_values(stratum), *textbook_values(stratum))
    return [
        each if isinstance(each, str) else units.cautious_text(parameter, each) for each in bounds
    ]
