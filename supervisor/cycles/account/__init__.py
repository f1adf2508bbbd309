"""The short account that an attempt gets of the earlier ones at its task."""
