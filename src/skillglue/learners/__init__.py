"""Diagnosis and learner models."""
