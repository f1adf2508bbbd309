"""Snapshots and archives: pack, check, hash, diff, and write to a source folder."""
