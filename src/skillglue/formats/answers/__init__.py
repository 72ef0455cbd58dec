"""Learners' answers, as logs and as sheets."""
