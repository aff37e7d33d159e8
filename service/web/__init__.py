"""The workbench: static files that call the public API."""
