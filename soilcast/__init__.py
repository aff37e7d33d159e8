"""The front door: the command line, the launcher and the Python client."""
