"""What a person does with a candidate: Apply, Reject and Undo."""
