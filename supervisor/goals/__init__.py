"""Goals: what should become true, and the loop that pursues it."""
