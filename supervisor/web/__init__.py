"""The dashboard: the only place where a candidate can be applied."""
