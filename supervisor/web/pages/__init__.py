"""One file for each page, with its buttons."""
