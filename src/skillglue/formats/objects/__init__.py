"""Learning objects, read and written: LOM, schema.org, content packages and the project's Turtle."""
