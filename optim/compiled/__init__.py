"""What the numba kernels share. Compiled code that several modules call belongs here."""
