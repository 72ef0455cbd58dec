"""Set families, skill maps and problem functions."""
