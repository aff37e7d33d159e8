"""Use cases that routes, commands and the worker share."""
