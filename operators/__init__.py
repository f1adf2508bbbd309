"""The two vision operators, which drive a page from screenshots alone."""
