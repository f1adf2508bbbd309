"""Released code that Coldframe no longer runs, kept for the programs that import it."""
