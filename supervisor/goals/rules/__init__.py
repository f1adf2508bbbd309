"""The arithmetic of goals: pure functions over frozen values."""
