"""The sheet that gives the value its interval."""

from service.export.formula.checks.contradictions import contradiction_checks
from service.export.formula.names import variables
from service.export.formula.sheet import Sheet
from service.model.document import ModelDocument
from service.model.findings import EDGE
from service.soil.quantities import MOISTURE


def write_interval(sheet: Sheet, document: ModelDocument, coverages: list[float]) -> None:
    """Defines `interval_factor`, and the distances at which a sample is edge and outside."""
    intervals, groups = document.intervals, document.groups
    widths = zip(*map(intervals.at, coverages), strict=True)
    sheet.heading("Half-width in ln(value), by the inputs given")
    sheet.add("Coverage", coverages, "coverages")
    first = sheet.row
    names = [
        ", ".join(group.name for i, group in enumerate(groups) if pattern >> i & 1) or "none"
        for pattern in range(2 ** len(groups))
    ]
    for name, row in zip(names, widths, strict=True):
        sheet.add(name, row)
    half_widths = sheet.area(first, 1, sheet.row - 1, len(coverages))

    sheet.heading("Mahalanobis distance", "Edge", "Outside")
    first = sheet.row
    for name, limits in zip(names, document.domain.distances, strict=True):
        sheet.add(name, [limits.edge, limits.outside])
    distances = sheet.area(first, 1, sheet.row - 1, 2)

    variable = variables(document.equation).__getitem__
    counts = [(f"COUNT({','.join(map(variable, g.inputs))})", len(g.inputs)) for g in groups]
    whole = "".join(f"+{2**i}*({count}={size})" for i, (count, size) in enumerate(counts))
    begun = "".join(f"+{2**i}*({count}>0)" for i, (count, _) in enumerate(counts))
    sheet.heading("This soil", "")
    sheet.step("Row, by the groups given whole", "whole_groups", f"1{whole}")
    sheet.step("Row, by the groups given in part", "begun_groups", f"1{begun}")
    sheet.step("Edge beyond", "edge_distance", f"INDEX({distances},begun_groups,1)")
    sheet.step("Outside beyond", "outside_distance", f"INDEX({distances},begun_groups,2)")
    sheet.step(
        "Half-width",
        "half_width",
        f"INDEX({half_widths},whole_groups,MATCH(coverage,coverages,0))",
    )
    _widen(sheet, document)


def _widen(sheet: Sheet, document: ModelDocument) -> None:
    intervals, steps = document.intervals, document.load_steps
    widening, doubt = intervals.widening, intervals.doubt
    apart = f"LN(1+ABS(LN({MOISTURE})-({widening.centre!r})))"
    by_moisture = f"1+{widening.slope!r}*IF(ISNUMBER({MOISTURE}),{apart},{widening.usual!r})"
    sheet.step("Widened for moisture content", "by_moisture", by_moisture)
    added = "0"
    if steps:
        below, above = steps.scatter
        added += f"+(stress_position*IF(stress_position>0,{above!r},{below!r}))^2"
    if intervals.new_site:
        added += f'+IF(TRIM(trained_site)="yes",0,{intervals.new_site.scatter!r}^2)'
    sheet.step("Variance added by a load step or a new site", "added_variance", added)
    contradicted = "+".join(["0", *(check.severity for check in contradiction_checks(document))])
    sheet.step(
        "Widened for doubt",
        "by_doubt",
        f"IF(verdict=0,1,MAX(IF(verdict={EDGE},{doubt.edge!r},{doubt.outside!r}),"
        f"IF({contradicted}>0,{doubt.contradiction!r},1),"
        f"(distance/edge_distance)^{doubt.distance_power!r}))",
    )
    half = "SQRT((half_width*by_moisture)^2+NORMSINV((1+coverage)/2)^2*added_variance)"
    factor = f"EXP(MIN({half}*by_doubt,{doubt.widest!r}))"
    sheet.step("The value is divided and multiplied by", "interval_factor", factor)
