"""A project's git checkout: what it ignores, and committing to it."""
