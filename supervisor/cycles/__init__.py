"""A cycle: attempts, the search among them, and the pick of the best one."""
