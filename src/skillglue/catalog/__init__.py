"""Check, search, plan, assemble and lint."""
