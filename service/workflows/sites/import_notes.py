"""What a chapter's checker must know of how the files were read."""

from collections import Counter

from service.intake.report import ImportReport
from service.soil.fields import MEASURED
from service.soil.quantities import CONSISTENCY
from service.soil.sample import same_name

_MOST_REASONS = 12


def import_notes(report: ImportReport, site: str | None) -> list[str]:
    """Files that also hold another site are passed over: the chapter may go to a client."""
    own = {same_name(site or "")}
    files = {file.name for file in report.files if set(map(same_name, file.sites)) <= own}
    notes = [f"{lost.name} was not read. {lost.reason}" for lost in report.unread_files]
    notes += [
        f"Taken as one site: {'; '.join(merged.phases)}."
        for merged in report.merged_sites
        if same_name(merged.site) in own
    ]
    entries = [entry for entry in report.entries if entry.file in files]
    notes += dict.fromkeys(e.reason for e in entries if (e.kind, e.field) == ("note", CONSISTENCY))
    left_out = Counter(
        entry.reason
        for entry in entries
        if entry.kind in ("skipped", "dropped") and entry.field in MEASURED
    )
    listed = left_out.most_common(_MOST_REASONS)
    notes += [f"Results left out ({count}): {reason}" for reason, count in listed]
    if others := left_out.total() - sum(count for _, count in listed):
        notes.append(f"Results left out for other reasons ({others}): see the import report.")
    return notes
