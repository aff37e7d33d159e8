"""A synthetic site, for trying Soilcast out and for tests. It describes no real ground."""

from pathlib import Path

SYNTHETIC_SITE = Path(__file__).with_name("synthetic-site.ags")
