"""Targets: their registry, their state and images, and scoring them in a sandbox."""
