"""Studies: many fits on one split of the tests, compared in one table."""
