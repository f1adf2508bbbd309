"""Agents that run on the host, outside the promises. Each is off by default."""
