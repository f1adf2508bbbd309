"""Read cases from files as people save them."""
