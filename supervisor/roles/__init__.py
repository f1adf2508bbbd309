"""What a model is asked to do: one file for each role. `run` alone sends a role's prompt."""
