"""The Celery worker: turns a claimed job into a stored result."""
