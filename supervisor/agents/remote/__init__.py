"""Agents and people on other machines."""
