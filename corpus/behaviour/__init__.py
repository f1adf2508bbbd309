"""The behaviour check: the same calls go to the base and to a candidate. Start at compare.py."""
