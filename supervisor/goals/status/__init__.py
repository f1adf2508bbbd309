"""Where a goal stands, read from its rows."""
