"""Samples → a validated model. Runs without Celery."""
