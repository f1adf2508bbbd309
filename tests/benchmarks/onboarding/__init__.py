"""How many of other people's projects `coldframe init` sets up, against their plain test runs."""
