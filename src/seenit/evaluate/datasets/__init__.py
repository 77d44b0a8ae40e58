"""Reading the files that benchmarks are published in."""
