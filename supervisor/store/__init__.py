"""The home: its tables, their migrations, its stored files and its events."""
