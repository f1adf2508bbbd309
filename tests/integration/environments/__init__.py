"""A project in its own environment, in real containers."""
