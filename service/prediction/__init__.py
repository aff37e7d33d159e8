"""The model file, and sample → answer. NumPy and pydantic only."""
