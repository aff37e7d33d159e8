"""The source's own keys, and the parent groups that hold nothing else.

A parent row with keys alone changes nothing in the database that it is loaded into.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from service.export.ags.document import Group, Heading, Project, cell, depth_type
from service.ground.investigation import Location, depth_text
from service.soil.sample import Record, same_name

LOCATION = Heading("LOCA_ID", "Location identifier", "ID", is_key=True)
UNNAMED = "Unnamed"


class HoleNames:
    """One AGS file is one project, so a name that two sites use gets the site's after it."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._sites: dict[str, set[str]] = defaultdict(set)
        for record in records:
            self._sites[self._own(record)].add(same_name(record.get("site", "")))

    def of(self, record: Record) -> str:
        name = self._own(record)
        return cell(f"{name} ({record.get('site', '')})") if len(self._sites[name]) > 1 else name

    @staticmethod
    def _own(record: Record) -> str:
        return cell(str(record.get("borehole", ""))) or UNNAMED


class SampleKeys:
    """LOCA_ID, SAMP_TOP, SAMP_REF, SAMP_TYPE and SAMP_ID, once for each sample."""

    def __init__(self) -> None:
        self._spelled: dict[tuple[object, ...], list[str]] = {}

    def of(self, record: Record, hole: str, line: int) -> list[str]:
        """A table's row has no such keys: its depth and its id, or its line, stand for them."""
        stated = record.get("ags_keys") or {
            "SAMP_TOP": depth_text(record.get("depth_m")),
            "SAMP_REF": str(record.get("id", f"line {line}")),
        }
        top, *rest = (cell(stated.get(f"SAMP_{n}", "")) for n in ("TOP", "REF", "TYPE", "ID"))
        # Two groups of one file may write a sample's top as 1.2 and as 1.20.
        plain_top = top.rstrip("0").rstrip(".") if "." in top else top
        return self._spelled.setdefault((hole, plain_top, *rest), [hole, top, *rest])

    def headings(self) -> list[Heading]:
        keys = self._spelled.values()
        identities = [key[4] for key in keys if key[4]]
        id_type = "ID" if len(set(identities)) == len(identities) else "X"
        top_type = depth_type([key[1] for key in keys])
        return [
            LOCATION,
            Heading("SAMP_TOP", "Depth to top of sample", top_type, "m", is_key=True),
            Heading("SAMP_REF", "Sample reference", is_key=True),
            Heading("SAMP_TYPE", "Sample type", "PA", is_key=True),
            Heading("SAMP_ID", "Sample unique identifier", id_type, is_key=True),
        ]

    def group(self) -> Group:
        return Group("SAMP", self.headings(), list(self._spelled.values()))


def location_group(holes: Iterable[str]) -> Group:
    return Group("LOCA", [LOCATION], [[hole] for hole in dict.fromkeys(holes)])


def project_of(locations: Sequence[Location], name: str) -> Project:
    """Under the contractor's number for the project that most of the holes belong to."""
    numbers = Counter(cell(location.project_id) for location in locations if location.project_id)
    return Project(numbers.most_common(1)[0][0] if numbers else cell(name) or UNNAMED, name)
