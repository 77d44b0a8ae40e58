"""seenit's benchmarks. `make bench` runs them all; `make bench ONLY="speech recall"` runs some."""
