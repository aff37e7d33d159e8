"""Moved to service.model.plausibility."""

from collections.abc import Collection

from service.model import plausibility
from service.model.findings import OUTSIDE as OUTSIDE
from service.model.findings import Finding
from service.model.soil_kinds import kind_finding
from service.soil.sample import Sample
from service.soil.targets import Target
from service.training.defaults import TOLERANCES


def number_findings(sample: Sample) -> list[Finding]:
    return [(min(s, OUTSIDE), n) for s, n in plausibility.number_findings(sample, TOLERANCES)]


def soil_type_finding(sample: Sample, target: Target, familiar: Collection[str]) -> Finding | None:
    return kind_finding(sample, target, familiar, TOLERANCES)
