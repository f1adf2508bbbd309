"""Read a project without running it: its layout, its dependencies, and what to improve."""
