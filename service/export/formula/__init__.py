"""A model's equation outside the service: as text, and as a workbook that calculates."""
