"""Experiments and timings. Run each from the repository root: python -m benchmarks.NAME."""
