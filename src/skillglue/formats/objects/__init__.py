"""Descriptions of learning objects, read and written: LOM, schema.org and the project's vocabulary."""
