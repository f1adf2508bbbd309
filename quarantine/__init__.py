"""Snapshots and archives: pack, check, hash, diff, and write to a source folder."""

from quarantine import _moved  # noqa: F401
