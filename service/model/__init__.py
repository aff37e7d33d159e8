"""The model file, and its equation made ready to run. NumPy and pydantic only."""
