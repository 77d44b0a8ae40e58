"""Measuring seenit, and the systems that the paper compares, on a benchmark's questions."""
