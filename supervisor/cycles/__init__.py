"""A cycle: attempts, the search among them, and the scoring of the best one."""
