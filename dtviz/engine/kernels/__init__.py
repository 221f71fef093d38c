"""The inner loops, compiled by numba. They count; NumPy explains."""
