"""Joining the lessons of several files: their ids, their references and their order."""
