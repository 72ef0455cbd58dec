"""Classes as integers: the closure, the appendices and proofs. No I/O."""
