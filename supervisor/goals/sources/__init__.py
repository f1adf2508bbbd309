"""Where a dimension's value comes from."""
