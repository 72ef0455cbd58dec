"""Lessons where their authors keep them: Markdown front matter, YAML and JSON records, Exercism tracks."""
