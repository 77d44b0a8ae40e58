"""Models for tests and benchmarks only. seenit never depends on them."""
