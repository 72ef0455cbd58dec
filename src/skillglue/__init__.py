"""Check, search and assemble learning objects by competency, across taxonomies."""
