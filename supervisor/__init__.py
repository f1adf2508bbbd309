"""Puts the other packages together. Never a target."""

from supervisor import _moved  # noqa: F401
