"""ZenCode, the coding agent (`agent/`, run only in a container), and its host side."""
