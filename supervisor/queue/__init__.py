"""Several cycles, one after another, that share a night and its budget."""
