"""skillglue beside its peers, on the same seeded input. Run with `make bench`."""
