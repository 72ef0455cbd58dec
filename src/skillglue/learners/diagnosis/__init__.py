"""Diagnosis from one test. `verdicts` goes from answers to a `result`, and `dina` calibrates a test."""
