"""What was found in the ground. It is checked once, when it is read, and then trusted."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from service.soil.sample import Origin, Sample, same_name

# What gave a stratum its unit: its geology code, a name in its description, or its soil
UnitSource = Literal["code", "name", "soil"]


@dataclass(frozen=True, slots=True)
class Stratum:
    """One layer of one log."""

    top_m: float
    base_m: float
    description: str
    unit: str
    unit_source: UnitSource
    soil_type: str | None = None
    consistency: str | None = None
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class Spt:
    depth_m: float
    n: float
    refusal: bool = False  # the drive stopped short, so N is a lower bound
    energy_ratio_pct: float | None = None
    origin: Origin | None = None


@dataclass(frozen=True, slots=True)
class WaterStrike:
    depth_m: float
    origin: Origin | None = None


@dataclass(slots=True)
class Location:
    """A borehole or pit. Its lists run downward."""

    site: str
    name: str
    easting_m: float | None = None
    northing_m: float | None = None
    ground_level_m: float | None = None
    strata: list[Stratum] = field(default_factory=list)
    spts: list[Spt] = field(default_factory=list)
    water_strikes: list[WaterStrike] = field(default_factory=list)
    origin: Origin | None = None

    @property
    def key(self) -> tuple[str, str]:
        return same_name(self.site), same_name(self.name)


@dataclass(slots=True)
class Investigation:
    """A sample belongs to the location that has its site and borehole."""

    samples: list[Sample]
    locations: list[Location]

    @classmethod
    def of_samples(cls, samples: Iterable[Sample]) -> "Investigation":
        """Without logs: the locations are those that the samples name."""
        investigation = cls(list(samples), [])
        locations: dict[tuple[str, str], Location] = {}
        for sample in investigation.samples:
            if "borehole" not in sample.labels:
                continue
            named = Location(str(sample.labels.get("site", "")), str(sample.labels["borehole"]))
            location = locations.setdefault(named.key, named)
            for name in ("easting_m", "northing_m", "ground_level_m"):
                if getattr(location, name) is None:
                    setattr(location, name, sample.details.get(name))
        investigation.locations += locations.values()
        return investigation

    @property
    def sites(self) -> list[str]:
        """Each as it is first spelled. Samples that name no site are not counted."""
        names = [str(sample.labels.get("site", "")) for sample in self.samples]
        names += [location.site for location in self.locations]
        first: dict[str, str] = {}
        for name in dict.fromkeys(names):
            first.setdefault(same_name(name), name)
        return [name for key, name in first.items() if key]

    def at_site(self, site: str) -> "Investigation":
        key = same_name(site)
        return Investigation(
            [sample for sample in self.samples if sample.label("site") == key],
            [location for location in self.locations if location.key[0] == key],
        )
