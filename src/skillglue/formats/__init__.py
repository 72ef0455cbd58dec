"""A module per format: bytes to records, and back."""
