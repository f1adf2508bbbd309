"""A candidate: its making, its verdict, and Apply, Reject and Undo."""
