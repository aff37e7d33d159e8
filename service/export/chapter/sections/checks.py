"""How well the site model did here, and which tests would improve it."""

from collections.abc import Iterator

from service.export.chapter.blocks import Block, Bullets, Heading, Paragraph, Table
from service.export.chapter.chapter import Chapter
from service.export.chapter.units import ABSENT
from service.site.results import CheckScore

_SUGGESTIONS = 5
_SAMPLE_STATES = {True: "Undisturbed", False: "Disturbed: resample", None: "Not stated"}


def own_check(chapter: Chapter) -> Iterator[Block]:
    yield Heading("Check against the site's own tests")
    checks = [(parameter, found.check) for parameter, found in chapter.design_results()]
    yield Paragraph(
        "Each borehole was left out in turn, and its tests were predicted from the others."
    )
    rows = [
        [
            parameter.symbol,
            str(check.tests),
            str(check.boreholes),
            *map(_score, (check.site_model, check.model_alone, check.stratum_mean)),
        ]
        for parameter, check in checks
        if check.site_model
    ]
    rivals = ["Site model", "Model without the site", "Mean of the stratum's other tests"]
    yield Table(
        "Error on the tests left out, and the share within the 90% interval",
        ["Parameter", "Tests", "Boreholes", *rivals],
        rows,
        (2, 2, 2, 4, 4, 4),
        note="The error is the root mean square of ln(predicted / measured). Lower is better: "
        "0.4 is a typical factor of 1.5, and 0.7 one of 2.",
    )
    yield Bullets([f"{parameter.symbol}: {check.verdict}" for parameter, check in checks])


def _score(score: CheckScore | None) -> str:
    if score is None:
        return ABSENT
    return f"{score.rmse_ln:.2f}" + ("" if score.coverage is None else f"; {score.coverage:.0%}")


def next_tests(chapter: Chapter) -> Iterator[Block]:
    units = chapter.units
    rows = [
        [
            "" if place else parameter.symbol,
            test.stratum,
            test.borehole or ABSENT,
            units.distance_text(test.depth_m),
            _SAMPLE_STATES[test.undisturbed],
            f"{test.gain:.0%}" if test.gain >= 0.01 else "Under 1%",
        ]
        for parameter, found in chapter.design_results()
        for place, test in enumerate(found.next_tests[:_SUGGESTIONS])
    ]
    if rows:
        yield Heading("Samples to test next")
        yield Table(
            "Untested samples that would narrow a stratum's cautious mean most",
            ["For", "Stratum", "Location", f"Depth ({units.length})", "Sample", "Expected gain"],
            rows,
            (5, 32, 14, 9, 18, 12),
            text_columns=(0, 1, 2, 4),
            note="The gain is how far the cautious mean should move toward the mean, on average. "
            "The result itself may move both, either way.",
        )
