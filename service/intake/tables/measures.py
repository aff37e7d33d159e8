"""Moved to service.intake.measures."""

from service.intake.measures import MEASURES, kind_of

__all__ = ["MEASURES", "kind_of"]
