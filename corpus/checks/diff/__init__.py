"""The checks that need only the diff. The code is parsed, never run."""
