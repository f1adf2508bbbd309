"""What a reviewer should look at in a change. The code is parsed, never run."""
