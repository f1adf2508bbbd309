"""Targets, cases, scorers and the verdict."""
