"""The HTTP layer: thin routes over the store and the one prediction path."""
