"""Splits, scores, gap filling and intervals: arrays in, arrays out, in NumPy alone."""
