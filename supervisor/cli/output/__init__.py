"""What the commands print, in words and as JSON."""
