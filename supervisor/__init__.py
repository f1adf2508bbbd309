"""Puts the other packages together. Never a target."""
