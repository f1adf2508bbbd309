"""ZenCode, the coding agent (`agent/`, run only in a container), and its host side."""

from zencode import _moved  # noqa: F401
