"""SQL persistence and migrations."""
