"""Targets, cases, scorers and the verdict."""

from corpus import _moved  # noqa: F401
