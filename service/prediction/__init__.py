"""Sample → answer. NumPy and pydantic only."""
