"""Samples → a validated model, and its calibration to a site. Runs without Celery."""
