"""What several checks and scorers use."""
