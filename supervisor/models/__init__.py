"""Choosing a model, serving one, talking to one, and replaying one."""
