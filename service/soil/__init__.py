"""Quantities, units, phase relations, checks and targets, each stated once."""
