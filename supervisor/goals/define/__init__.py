"""From what a person asks for to a stored goal, and their later changes to it."""
