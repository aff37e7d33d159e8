"""An AGS file → its samples."""

from collections import Counter
from pathlib import PurePosixPath

from service.intake.ags.index_tests import index_specimens
from service.intake.ags.join import Ground, join
from service.intake.ags.oedometer import oedometer_specimens
from service.intake.ags.rows import Groups, rows_by_group
from service.intake.ags.strength import triaxial_specimens, vane_specimens
from service.intake.ags.syntax import read_groups
from service.intake.journal import Log
from service.intake.options import ImportOptions
from service.intake.parsed import ParsedTable
from service.intake.spelling import means_missing
from service.soil.fields import RESULTS
from service.text import storable

GROUPS = frozenset(
    {"PROJ", "GEOL", "LNMC", "LDEN", "LLPL", "CLSS", "GRAG", "GRAT", "GRAD"}
    | {"TRIG", "TRIT", "TRIX", "LVAN", "IVAN", "CONG", "CONS"}
)


def read_ags(text: str, version: int, options: ImportOptions, log: Log) -> ParsedTable:
    first_entry = len(log.journal.entries)
    groups = rows_by_group(read_groups(text, version, GROUPS, log), options.units, log)
    log.file.project = _project(groups)
    vane = options.strength_test == "vane"
    specimens = [
        *index_specimens(groups, log),
        *triaxial_specimens(groups, not vane, log),
        *oedometer_specimens(groups, log),
        *vane_specimens(groups, vane, log),
    ]
    site = log.file.project or PurePosixPath(log.file.name).stem
    rows = list(join(specimens, Ground(groups["GEOL"], specimens), site, log))
    if all(RESULTS.keys().isdisjoint(row.record) for row in rows):
        skipped = Counter(
            entry.reason
            for entry in log.journal.entries[first_entry:]
            if entry.kind == "skipped" and entry.field in RESULTS
        )
        log.file.note = _why_no_tests(groups, skipped, vane, bool(rows))
    return ParsedTable(rows, strength_test=options.strength_test)


def _project(groups: Groups) -> str | None:
    texts = (row.text(heading) for row in groups["PROJ"] for heading in ("PROJ_NAME", "PROJ_ID"))
    return next((storable(text) for text in texts if not means_missing(text)), None)


def _why_no_tests(groups: Groups, skipped: Counter[str], vane: bool, has_samples: bool) -> str:
    reasons = [f"{reason[:-1]} ({count})." for reason, count in skipped.most_common(3)]
    if not reasons:
        reasons = [f"It holds no {'vane' if vane else 'triaxial'} or oedometer result."]
    vanes = groups["LVAN"] or groups["IVAN"] or any(r.text("CLSS_VNPK") for r in groups["CLSS"])
    if vanes and not vane:
        reasons.append("It has vane tests: choose that strength_test to use them.")
    if not has_samples:
        reasons.append("No sample has a moisture content.")
    return " ".join(["No usable test.", *reasons])
