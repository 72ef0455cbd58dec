"""Taxonomies and mappings in RDF, OWL/XML and the Alignment format."""
