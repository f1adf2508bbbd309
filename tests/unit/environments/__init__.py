"""What is read from a project, and from its tests' reports."""
