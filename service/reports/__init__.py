"""A model or a study, for people: as a formula, and as a printable page."""
