"""Results as AGS 4.1, in groups of our own, so that none is ever taken for a measurement."""
