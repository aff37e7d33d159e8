"""Splits, gap filling, variances and intervals: arrays in, arrays out, in NumPy alone."""
